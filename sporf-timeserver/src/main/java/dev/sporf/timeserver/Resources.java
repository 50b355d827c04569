package dev.sporf.timeserver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sporf.internal.attestation.Attestation;
import dev.sporf.internal.enrolment.Challenge;
import dev.sporf.internal.enrolment.Offer;
import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.measurement.LogName;
import dev.sporf.internal.measurement.LogRange;
import dev.sporf.internal.measurement.ServedLog;
import dev.sporf.internal.root.EnrolmentDesk;
import dev.sporf.internal.time.AttestedTime;
import dev.sporf.internal.time.TimeReading;
import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.JsonObject;
import dev.sporf.internal.wire.MalformedException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a GET is answered with. Nothing here blocks. */
final class Resources {
    private static final Pattern MEASUREMENTS = Pattern.compile(Protocol.RESOURCES + "measurements/([^/]+)/([^/]+)");

    private final Batcher batcher;
    private final Optional<EnrolmentDesk> enrolment;

    Resources(Batcher batcher, Optional<EnrolmentDesk> enrolment) {
        this.batcher = batcher;
        this.enrolment = enrolment;
    }

    CompletableFuture<Answer> get(String target) {
        try {
            return route(new QueryStringDecoder(target.startsWith("/") ? target : originForm(target)));
        } catch (MalformedException e) {
            return completedFuture(Answer.problem(400, String.valueOf(e.getMessage())));
        } catch (IllegalArgumentException e) {
            return completedFuture(Answer.problem(400, "the request's target is not a valid URL"));
        }
    }

    private static String originForm(String absoluteForm) {
        return absoluteForm.replaceFirst("^https?://[^/?]*", "");
    }

    private CompletableFuture<Answer> route(QueryStringDecoder target) {
        String path = target.rawPath();
        if (path.equals(Protocol.RESOURCES + "time")) {
            String nonce = parameter(target, "nonce");
            return nonce == null ? completedFuture(time()) : timeWith(parseNonce(nonce));
        }
        if (path.equals(Protocol.RESOURCES + "identity")) {
            return completedFuture(identity());
        }
        if (path.equals(Protocol.RESOURCES + Offer.RESOURCE)) {
            return atDesk(desk -> completedFuture(Answer.json(desk.offer().toJson())));
        }
        if (path.equals(Protocol.RESOURCES + Challenge.RESOURCE)) {
            return atDesk(desk -> desk.activate(Challenge.read(name -> parameter(target, name)))
                    .thenApply(Answer::of));
        }
        Matcher measurements = MEASUREMENTS.matcher(path);
        if (measurements.matches()) {
            return completedFuture(measurements(measurements.group(1), measurements.group(2), target));
        }
        return completedFuture(Answer.problem(404, "this is a Sporf time server; try " + Protocol.RESOURCES + "time"));
    }

    private CompletableFuture<Answer> atDesk(Function<EnrolmentDesk, CompletableFuture<Answer>> answer) {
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

    private Answer measurements(String run, String logName, QueryStringDecoder target) {
        TimeReading reading = batcher.newest();
        Attestation attestation = reading.time().attestation();
        Optional<LogName> name =
                LogName.find(logName).filter(log -> attestation.count(log).isPresent());
        if (!attestation.run().hex().equals(run) || name.isEmpty()) {
            return Answer.problem(404, "there is no such run or log");
        }
        ServedLog log = reading.logs().get(name.get());
        LogRange range = LogRange.parse(parameter(target, "from"), parameter(target, "to"));
        return range.isWithin(log)
                ? Answer.entries(log, range)
                : Answer.problem(404, "the log has only " + log.count() + " entries");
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

    private static @Nullable String parameter(QueryStringDecoder target, String name) {
        List<String> values = target.parameters().getOrDefault(name, List.of());
        if (values.size() > 1) {
            throw new MalformedException("the parameter \"" + name + "\" is repeated");
        }
        return values.isEmpty() ? null : values.get(0);
    }
}
