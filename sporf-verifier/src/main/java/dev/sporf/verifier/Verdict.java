package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Text;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The report of one verification, however it ended. It holds no body. */
public final class Verdict {
    /** How a verification ended. */
    public enum Outcome {
        /** Verified, with a seal. */
        SEALED,
        /** Verified, with a key proof alone. */
        PROVISIONAL,
        /** A check failed. */
        REJECTED,
        /** The response or a proof could not be had. */
        UNAVAILABLE;

        /** The protocol's name for this outcome. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What is known only of a verified response. */
    record Facts(
            int status,
            String machine,
            TrustRoot root,
            Measured measured,
            Instant attestedAt,
            Optional<Release> release,
            Optional<String> issuer,
            Optional<Long> policySequence,
            List<SourceVerdict> sources) {

        /** From the epoch of the response's key or file, and the newest that vouches for it. */
        static Facts of(int status, TrustRoot root, CheckedEpoch first, CheckedEpoch newest, SourceTree sources) {
            return new Facts(
                    status,
                    first.web().machine().name(),
                    root,
                    sources.weakest(first.measured()),
                    newest.time(),
                    newest.web().release().map(Release::new),
                    first.web().machine().issuer(),
                    newest.policy().sequence(),
                    sources.verdicts());
        }
    }

    private final Outcome outcome;
    private final @Nullable Reason reason;
    private final @Nullable String detail;
    private final Optional<Facts> facts;
    private final List<SourceVerdict> sources;

    private Verdict(
            Outcome outcome,
            @Nullable Reason reason,
            @Nullable String detail,
            Optional<Facts> facts,
            List<SourceVerdict> sources) {
        this.outcome = outcome;
        this.reason = reason;
        this.detail = detail;
        this.facts = facts;
        this.sources = sources;
    }

    static Verdict verified(State state, Facts facts) {
        return new Verdict(
                state == State.SEALED ? Outcome.SEALED : Outcome.PROVISIONAL,
                null,
                null,
                Optional.of(facts),
                facts.sources());
    }

    /** @param sources null in an exception that was deserialised */
    static Verdict failed(
            Outcome outcome, @Nullable Reason reason, String detail, @Nullable List<SourceVerdict> sources) {
        return new Verdict(outcome, reason, detail, Optional.empty(), sources == null ? List.of() : sources);
    }

    /** How the verification ended. */
    public Outcome outcome() {
        return outcome;
    }

    /** The reason of a rejection, or {@link Reason#EXPIRED}. */
    public Optional<Reason> reason() {
        return Optional.ofNullable(reason);
    }

    /** What failed and what to do about it, for people. Its wording may change. */
    public Optional<String> detail() {
        return Optional.ofNullable(detail);
    }

    /** The release that answered; empty if the evidence shows none that the policy lists. */
    public Optional<Release> release() {
        return facts.flatMap(Facts::release);
    }

    /** The policy's name for the issuer that certified the web server; empty if the policy lists the server itself. */
    public Optional<String> issuer() {
        return facts.flatMap(Facts::issuer);
    }

    /** The sequence of the signed policy that the response passed under; empty under an unsigned one. */
    public Optional<Long> policySequence() {
        return facts.flatMap(Facts::policySequence);
    }

    /** The exchanges with back ends that the response was made from; after a failure, as far as they were judged. */
    public List<SourceVerdict> sources() {
        return sources;
    }

    /** One line of JSON, as the command line's {@code --json} prints it. What is not known is null. */
    public String toJson() {
        return new JsonObject()
                .put("verdict", outcome.toString())
                .put("reason", reason == null ? null : reason.toString())
                .put("detail", detail)
                .put("status", facts.map(Facts::status).orElse(null))
                .put("machine", text(Facts::machine))
                .put("root", text(Facts::root))
                .put("measured", text(Facts::measured))
                .put("attestedAt", text(Facts::attestedAt))
                .put("release", release().map(Release::name).orElse(null))
                .put("sourceUrl", release().flatMap(Release::sourceUrl).orElse(null))
                .put("commit", release().flatMap(Release::commit).orElse(null))
                .put("issuer", issuer().orElse(null))
                .put("policySequence", policySequence().orElse(null))
                .put("sources", sources.stream().map(SourceVerdict::json).toList())
                .toString();
    }

    /** One line for people, which starts with the outcome. */
    @Override
    public String toString() {
        if (facts.isEmpty()) {
            return outcome + (reason == null ? "" : " (" + reason + ")") + ": " + detail;
        }
        Facts known = facts.get();
        return outcome + ": status " + known.status() + " from " + Text.printable(known.machine())
                + release().map(release -> ", release " + release).orElse("") + " (root "
                + known.root() + ", measured " + known.measured() + ", attested at " + known.attestedAt()
                + issuer().map(name -> ", certified by " + Text.printable(name)).orElse("")
                + policySequence().map(sequence -> ", policy " + sequence).orElse("") + ")"
                + SourceVerdict.describe(sources);
    }

    private @Nullable String text(Function<Facts, Object> fact) {
        return facts.map(fact).map(Object::toString).orElse(null);
    }
}
