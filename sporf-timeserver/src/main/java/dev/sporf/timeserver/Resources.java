package dev.sporf.timeserver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sporf.internal.guard.Claim;
import dev.sporf.internal.guard.Denial;
import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.Scarcity;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import io.netty.handler.codec.http.HttpRequest;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a GET is answered with. Nothing here blocks. */
final class Resources {
    private static final Pattern MEASUREMENTS = Pattern.compile(Protocol.RESOURCES + "measurements/([^/]+)/([^/]+)");

    private final Batcher batcher;
    private final Optional<EnrolmentService> enrolment;
    private final Guard guard;
    private final Scarcity nonces;

    Resources(Batcher batcher, Optional<EnrolmentService> enrolment, Guard guard) {
        this.batcher = batcher;
        this.enrolment = enrolment;
        this.guard = guard;
        this.nonces = guard.watch("nonces", batcher::load);
    }

    CompletableFuture<Answer> get(HttpRequest head) {
        try {
            return route(Request.of(head));
        } catch (MalformedException e) {
            return completedFuture(Answer.problem(400, String.valueOf(e.getMessage())));
        } catch (IllegalArgumentException e) {
            return completedFuture(Answer.problem(400, "the request's target is not a valid URL"));
        }
    }

    private CompletableFuture<Answer> route(Request request) {
        String path = request.path();
        if (path.equals(Protocol.RESOURCES + "time")) {
            String nonce = request.parameter("nonce");
            return nonce == null
                    ? completedFuture(time())
                    : guarded(nonces, request, () -> timeWith(parseNonce(nonce)));
        }
        if (path.equals(Protocol.RESOURCES + "identity")) {
            return completedFuture(identity());
        }
        if (path.equals(Protocol.RESOURCES + Offer.RESOURCE)) {
            return atDesk(desk -> completedFuture(Answer.json(desk.offer().toJson())));
        }
        if (path.equals(Protocol.RESOURCES + ActivationChallenge.RESOURCE)) {
            return atDesk(desk -> guarded(guard.enrolment().scarcity(), request, () -> activate(desk, request)));
        }
        Matcher log = MEASUREMENTS.matcher(path);
        if (log.matches()) {
            return guarded(
                    guard.logs().scarcity(),
                    request,
                    () -> completedFuture(measurements(log.group(1), log.group(2), request)));
        }
        return completedFuture(Answer.problem(404, "this is a Sporf time server; try " + Protocol.RESOURCES + "time"));
    }

    private CompletableFuture<Answer> guarded(
            Scarcity scarcity, Request request, Supplier<CompletableFuture<Answer>> answer) {
        Claim claim = request.claim();
        Denial denial = scarcity.judge(guard.examine(claim, request.solution()), 1);
        return denial == null ? answer.get() : completedFuture(Answer.of(guard.refuse(denial, claim, scarcity)));
    }

    private CompletableFuture<Answer> activate(EnrolmentService desk, Request request) {
        return desk.activate(ActivationChallenge.read(request::parameter)).thenApply(reply -> {
            if (reply.status() != 404 && reply.status() != 503) {
                guard.enrolment().budget().charge(1);
            }
            return Answer.of(reply);
        });
    }

    private CompletableFuture<Answer> atDesk(Function<EnrolmentService, CompletableFuture<Answer>> answer) {
        return enrolment
                .map(answer)
                .orElseGet(() -> completedFuture(
                        Answer.problem(404, "enrolment is off; start the time server with --tpm and --enrolment")));
    }

    private Answer time() {
        return batcher.isFailing()
                ? noQuote()
                : Answer.json(timeJson(batcher.newest().time()));
    }

    private CompletableFuture<Answer> timeWith(Hash nonce) {
        return batcher.submit(nonce)
                .map(next -> next.thenApply(Resources::stamped).exceptionally(failure -> noQuote()))
                .orElseGet(() -> completedFuture(Answer.problem(503, "the next quote's batch of nonces is full")));
    }

    private static Answer stamped(Batcher.Stamped stamped) {
        return Answer.json(stamped.inclusion().addTo(timeJson(stamped.time())));
    }

    private Answer identity() {
        if (batcher.isFailing()) {
            return noQuote();
        }
        TimeReading reading = batcher.newest();
        return Answer.json(timeJson(reading.time())
                .put("attestationKey", reading.attestationKey())
                .put("software", reading.software()));
    }

    private Answer measurements(String run, String logName, Request request) {
        TimeReading reading = batcher.newest();
        Attestation attestation = reading.time().attestation();
        Optional<LogName> name =
                LogName.find(logName).filter(log -> attestation.count(log).isPresent());
        if (!attestation.run().hex().equals(run) || name.isEmpty()) {
            return Answer.problem(404, "there is no such run or log");
        }
        ServedLog log = reading.logs().get(name.get());
        LogRange range = LogRange.parse(request.parameter("from"), request.parameter("to"));
        if (!range.isWithin(log)) {
            return Answer.problem(404, "the log has only " + log.count() + " entries");
        }
        guard.logs().budget().charge((long) range.to() - range.from());
        return Answer.entries(log, range);
    }

    private static JsonObject timeJson(AttestedTime time) {
        return new JsonObject().put("time", time.toJson());
    }

    private static Answer noQuote() {
        return Answer.problem(503, "the time cannot be attested at present; the server's log says why");
    }

    private static Hash parseNonce(String hex) {
        try {
            return Hash.parse(hex);
        } catch (MalformedException e) {
            throw new MalformedException("the parameter \"nonce\" must be 64 lower-case hex digits", e);
        }
    }
}
