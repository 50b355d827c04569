package dev.sporf.timeserver;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.EnrolmentResources;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.guard.Claim;
import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.Scarcity;
import dev.sporf.internal.guard.Toll;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** What a GET is answered with. Nothing here blocks. */
final class TimeResources {
    private static final String ENROLMENT_OFF = "enrolment is off; start the time server with --tpm and --enrolment";
    private static final Answer NO_QUOTE =
            Answer.notNow("the time cannot be attested at present; the server's log says why");

    private final Batcher batcher;
    private final Optional<EnrolmentService> enrolment;
    private final Guard guard;
    private final Scarcity nonces;

    TimeResources(Batcher batcher, Optional<EnrolmentService> enrolment, Guard guard) {
        this.batcher = batcher;
        this.enrolment = enrolment;
        this.guard = guard;
        this.nonces = guard.watch("nonces", batcher::load);
    }

    Pending get(HttpRequest head) {
        QueryStringDecoder url = new QueryStringDecoder(head.uri().replaceFirst("^https?://[^/?]*", ""));
        String path = url.rawPath();
        String authority = head.headers().get(HttpHeaderNames.HOST, "").toLowerCase(Locale.ROOT);
        PuzzleTarget target = new PuzzleTarget(head.method().name(), authority, path, "?" + url.rawQuery());
        Toll toll = new Toll(
                guard, () -> new Claim(target, null, null), head.headers().get(PuzzleFields.SOLUTION));
        Proofs guarded = question -> toll.meter(question, admitted -> find(admitted.resource(), toll));
        String resource = path.startsWith(Protocol.RESOURCES) ? path.substring(Protocol.RESOURCES.length()) : "";
        return guarded.ask(new Question(resource, url.rawQuery(), false));
    }

    private Pending find(Resource resource, Toll toll) throws NoProofException {
        if (resource instanceof Resource.OfTime time) {
            return time.nonce()
                    .map(nonce -> toll.pass(nonces, 1, () -> timeWith(nonce)))
                    .orElseGet(() -> newest(reading -> json(reading.time())));
        } else if (resource instanceof Resource.OfIdentity) {
            return newest(reading -> json(reading.time())
                    .put("attestationKey", reading.attestationKey())
                    .put("software", reading.software()));
        } else if (resource instanceof Resource.OfLog log) {
            return Pending.of(entries(log));
        } else if (resource instanceof Resource.OfOffer || resource instanceof Resource.OfActivation) {
            return EnrolmentResources.find(resource, enrolment, ENROLMENT_OFF);
        }
        throw NoProofException.unknown("this is a Sporf time server; try " + Protocol.RESOURCES + "time");
    }

    private Pending newest(Function<TimeReading, JsonObject> document) {
        return Pending.of(batcher.isFailing() ? NO_QUOTE : Answer.json(document.apply(batcher.newest())));
    }

    private Pending timeWith(Hash nonce) {
        return batcher.submit(nonce)
                .map(next -> next.thenApply(
                                stamped -> Answer.json(stamped.inclusion().addTo(json(stamped.time()))))
                        .exceptionally(failure -> NO_QUOTE))
                .map(answer -> new Pending(answer, Duration.ZERO, () -> answer.getNow(NO_QUOTE)))
                .orElseGet(() -> Pending.of(Answer.notNow("the next quote's batch of nonces is full")));
    }

    private Answer entries(Resource.OfLog log) throws NoProofException {
        TimeReading reading = batcher.newest();
        Attestation attestation = reading.time().attestation();
        if (!attestation.run().equals(log.run())
                || attestation.count(log.name()).isEmpty()) {
            throw NoProofException.unknown("there is no such run or log");
        }
        return Answer.entries(reading.logs().get(log.name()), log.range());
    }

    private static JsonObject json(AttestedTime time) {
        return new JsonObject().put("time", time.toJson());
    }
}
