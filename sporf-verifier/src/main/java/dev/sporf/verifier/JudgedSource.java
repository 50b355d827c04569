package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.ListedSource.Disclosure;
import dev.sporf.internal.protocol.source.ListedSource.Failed;
import dev.sporf.internal.protocol.source.ListedSource.Verified;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * One source, as far as it has been judged (protocol, section 19).
 *
 * @param via the clients that lead to it, and so as many as its depth
 */
record JudgedSource(
        ListedSource listed,
        List<String> via,
        Optional<String> machine,
        Optional<ProvedKey> key,
        Optional<ProvedSeal> seal,
        Optional<VerificationException> failure) {
    /** Takes step 4 for a source's origin, and shows each epoch before it is judged. */
    interface KeyStep {
        ProvedKey prove(KeyId id, Consumer<Epoch> shown) throws RejectedException, FetchException;
    }

    /** Takes step 6 for a source's origin. */
    interface SealStep {
        ProvedSeal prove(Verified exchange, ProvedKey key) throws RejectedException, FetchException;
    }

    JudgedSource(ListedSource listed, List<String> via) {
        this(listed, via, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** Steps T2 and T3. */
    JudgedSource withKey(Policy policy, KeyStep step) {
        if (listed.outcome() instanceof Verified exchange) {
            return withKey(policy, exchange.key(), step);
        }
        // Its machine is appraised only to say what is wrong, and where. Nothing that is found lets it pass.
        Failed call = (Failed) listed.outcome();
        JudgedSource appraised = call.key() == null ? this : withKey(policy, call.key(), step);
        return appraised.isRejected() && !appraised.hasReason(Reason.MALFORMED)
                ? appraised
                : appraised.failing(reported(call));
    }

    /** Step T5, of a source that has passed the others. */
    JudgedSource withSeal(SealStep step) {
        try {
            ProvedSeal proved = Verifier.attempt(() -> step.prove((Verified) listed.outcome(), key.orElseThrow()));
            return new JudgedSource(listed, via, machine, key, Optional.of(proved), failure);
        } catch (VerificationException e) {
            return failing(e);
        }
    }

    Verdict.Outcome outcome() {
        return failure.map(e -> e.verdict().outcome())
                .orElse(seal.isPresent() ? Verdict.Outcome.SEALED : Verdict.Outcome.PROVISIONAL);
    }

    boolean isRejected() {
        return outcome() == Verdict.Outcome.REJECTED;
    }

    boolean hasReason(Reason reason) {
        return failure.flatMap(e -> e.verdict().reason()).equals(Optional.of(reason));
    }

    Optional<Release> release() {
        return seal.map(ProvedSeal::epoch)
                .or(() -> key.map(ProvedKey::epoch))
                .flatMap(epoch -> epoch.web().release())
                .map(Release::new);
    }

    Optional<String> disclosed() {
        return disclosure()
                .filter(any -> failure.isEmpty())
                .map(shown -> new String(shown.base().toArray(), ISO_8859_1));
    }

    private JudgedSource withKey(Policy policy, KeyId id, KeyStep step) {
        AtomicReference<Epoch> shown = new AtomicReference<>();
        try {
            ProvedKey proved = Verifier.attempt(() -> checkDisclosure(step.prove(id, shown::set)));
            Optional<String> name = Optional.of(proved.epoch().web().machine().name());
            return new JudgedSource(listed, via, name, Optional.of(proved), Optional.empty(), Optional.empty());
        } catch (VerificationException e) {
            Optional<String> name = Optional.ofNullable(shown.get())
                    .flatMap(epoch ->
                            Appraisal.of(policy.document(), Role.WEB, epoch).quoted())
                    .map(quoted -> quoted.machine().name());
            return new JudgedSource(listed, via, name, Optional.empty(), Optional.empty(), Optional.of(e));
        }
    }

    private ProvedKey checkDisclosure(ProvedKey signer) throws RejectedException {
        Disclosure shown = disclosure().orElse(null);
        if (shown != null
                && !signer.verifies(
                        Sha256.of(shown.base().toArray()), shown.signature().toArray())) {
            throw new RejectedException(Reason.BAD_SIGNATURE, "what is disclosed of it was not signed by its key");
        }
        return signer;
    }

    private Optional<Disclosure> disclosure() {
        return listed.outcome() instanceof Verified exchange
                ? Optional.ofNullable(exchange.disclosure())
                : Optional.empty();
    }

    private JudgedSource failing(VerificationException e) {
        return new JudgedSource(listed, via, machine, key, Optional.empty(), Optional.of(e));
    }

    private static VerificationException reported(Failed call) {
        String why = call.reason() == null ? "" : " (" + call.reason() + ")";
        return call.isRejected()
                ? new RejectedException(Reason.SOURCE_REJECTED, "its caller rejected its answer" + why)
                : new UnavailableException("its caller got no verified answer from it" + why);
    }
}
