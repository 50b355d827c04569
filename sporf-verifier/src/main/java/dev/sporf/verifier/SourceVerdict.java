package dev.sporf.verifier;

import static java.util.stream.Collectors.joining;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Text;
import java.util.List;
import java.util.Optional;

/** The report on one exchange with a back end that a response was made from. Immutable. */
public final class SourceVerdict {
    private final String origin;
    private final Optional<String> machine;
    private final Optional<Release> release;
    private final Verdict.Outcome outcome;
    private final Optional<Reason> reason;
    private final Optional<String> disclosed;
    private final List<SourceVerdict> sources;

    SourceVerdict(JudgedSource judged, List<SourceVerdict> sources) {
        this.origin = judged.listed().origin();
        this.machine = judged.machine();
        this.release = judged.release();
        this.outcome = judged.outcome();
        this.reason = judged.failure().flatMap(failure -> failure.verdict().reason());
        this.disclosed = judged.disclosed();
        this.sources = List.copyOf(sources);
    }

    /** The back end's origin, as its caller reached it. */
    public String origin() {
        return origin;
    }

    /** The policy's name for its web server; empty if no quote showed one. */
    public Optional<String> machine() {
        return machine;
    }

    /** The release that answered; empty if the evidence shows none that the policy lists. */
    public Optional<Release> release() {
        return release;
    }

    /** How far this exchange was verified. Those of its {@link #sources} have outcomes of their own. */
    public Verdict.Outcome outcome() {
        return outcome;
    }

    /** The reason of a rejection, or {@link Reason#EXPIRED}. */
    public Optional<Reason> reason() {
        return reason;
    }

    /** What the back end signed, as an RFC 9421 signature base, if its caller discloses that and it has verified. */
    public Optional<String> disclosed() {
        return disclosed;
    }

    /** The back end's own sources. */
    public List<SourceVerdict> sources() {
        return sources;
    }

    /** One line of JSON, as it stands in {@link Verdict#toJson}. */
    public String toJson() {
        return json().toString();
    }

    /** One line for people, which starts with the origin. */
    @Override
    public String toString() {
        return origin + " " + outcome + reason.map(why -> " (" + why + ")").orElse("")
                + machine.map(name -> " from " + Text.printable(name)).orElse("")
                + release.map(known -> ", release " + known).orElse("") + describe(sources);
    }

    /** What follows the line of whatever has these sources. */
    static String describe(List<SourceVerdict> sources) {
        return sources.isEmpty()
                ? ""
                : sources.stream().map(SourceVerdict::toString).collect(joining("; ", " [sources: ", "]"));
    }

    JsonObject json() {
        return new JsonObject()
                .put("origin", origin)
                .put("machine", machine.orElse(null))
                .put("release", release.map(Release::name).orElse(null))
                .put("verdict", outcome.toString())
                .put("reason", reason.map(Reason::toString).orElse(null))
                .putIfPresent("disclosed", disclosed.orElse(null))
                .put("sources", sources.stream().map(SourceVerdict::json).toList());
    }
}
