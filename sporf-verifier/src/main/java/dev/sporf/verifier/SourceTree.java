package dev.sporf.verifier;

import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.RequiredSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All the sources of one response, and what follows from them for the whole (protocol, section 19).
 *
 * @param all in the field's order: each is followed by its own
 */
record SourceTree(List<JudgedSource> all, boolean overflowed) {
    static final SourceTree NONE = new SourceTree(List.of(), false);

    /** Step T1, once the signature has verified. None has been judged yet. */
    static SourceTree listedBy(SignedExchange signed) {
        // Step 2 has refused the field uncovered.
        return signed.response()
                .fields()
                .find(SourceList.FIELD)
                .map(SourceList::parse)
                .map(list -> new SourceTree(flatten(list.sources(), List.of()).toList(), list.overflowed()))
                .orElse(NONE);
    }

    SourceTree with(List<JudgedSource> judged) {
        return new SourceTree(judged, overflowed);
    }

    /** Step T4. What this verifier has found itself says most, and a rejection more than an outage. */
    SourceTree requirePassed(Policy policy, Target target) throws RejectedException, FetchException {
        if (equals(NONE)) {
            requireListed(policy, target);
            return this;
        }
        Optional<JudgedSource> rejected = first(
                        source -> source.isRejected() && !source.hasReason(Reason.SOURCE_REJECTED))
                .or(() -> all.stream().filter(JudgedSource::isRejected).reduce(SourceTree::deeper));
        if (rejected.isPresent()) {
            RejectedException own = (RejectedException) rejected.get().failure().orElseThrow();
            throw new RejectedException(own.reason(), blame(rejected.get()), own, verdicts());
        }
        if (overflowed) {
            throw missing("the response has more sources than it can list: at most " + SourceList.MAX_SOURCES
                    + ", to a depth of " + SourceList.MAX_DEPTH + ". Have its handlers make fewer calls");
        }
        requireListed(policy, target);
        Optional<JudgedSource> lost = first(source -> source.failure().isPresent());
        if (lost.isPresent()) {
            int status = lost.get().hasReason(Reason.EXPIRED) ? 410 : 0;
            throw new FetchException(
                    blame(lost.get()), status, new UnavailableException(blame(lost.get()), verdicts()));
        }
        return this;
    }

    /** The policy's rules, which hold for every kind of answer. */
    void requireListed(Policy policy, Target target) throws RejectedException {
        for (RequiredSource rule : policy.document().requiredSources()) {
            if (rule.appliesTo(target)) {
                requireListed(rule);
            }
        }
    }

    boolean isSealed() {
        return all.stream().allMatch(source -> source.seal().isPresent());
    }

    /** Those of every key and seal. */
    Stream<CheckedEpoch> epochs() {
        return all.stream()
                .flatMap(source -> Stream.concat(
                        source.key().map(ProvedKey::epoch).stream(), source.seal().map(ProvedSeal::epoch).stream()));
    }

    TrustRoot weakest(TrustRoot own) {
        return epochs().map(CheckedEpoch::root).reduce(own, TrustRoot::weaker);
    }

    Measured weakest(Measured own) {
        return epochs().map(CheckedEpoch::measured)
                .reduce(own, (one, other) -> one.compareTo(other) <= 0 ? one : other);
    }

    List<SourceVerdict> verdicts() {
        return verdicts(0, 1);
    }

    /** For a receipt, of a tree that has passed. */
    List<JsonObject> proofs() {
        return all.stream()
                .map(source -> new JsonObject()
                        .put("keyProof", source.key().orElseThrow().proof().toJson())
                        .putIfPresent(
                                "seal",
                                source.seal().map(seal -> seal.proof().toJson()).orElse(null)))
                .toList();
    }

    private void requireListed(RequiredSource rule) throws RejectedException {
        for (String origin : rule.sources()) {
            if (first(source -> source.listed().origin().equals(origin)).isEmpty()) {
                throw missing("the policy requires the source " + origin + " for " + Text.printable(rule.route())
                        + ", and the response lists none. Check that its handler calls that through a client with"
                        + " sources turned on");
            }
        }
    }

    private RejectedException missing(String detail) {
        return new RejectedException(Reason.SOURCE_MISSING, detail, null, verdicts());
    }

    private Optional<JudgedSource> first(Predicate<JudgedSource> wanted) {
        return all.stream().filter(wanted).findFirst();
    }

    private List<SourceVerdict> verdicts(int from, int depth) {
        List<SourceVerdict> verdicts = new ArrayList<>();
        for (int i = from; i < all.size() && all.get(i).via().size() >= depth; i++) {
            if (all.get(i).via().size() == depth) {
                verdicts.add(new SourceVerdict(all.get(i), verdicts(i + 1, depth + 1)));
            }
        }
        return List.copyOf(verdicts);
    }

    /** A back end that its caller rejected may only have passed on a rejection from farther away. */
    private static JudgedSource deeper(JudgedSource one, JudgedSource later) {
        return later.via().size() > one.via().size() ? later : one;
    }

    private static String blame(JudgedSource source) {
        return "the source " + source.listed().origin()
                + source.machine()
                        .map(name -> " (" + Text.printable(name) + ")")
                        .orElse("") + ": "
                + source.failure().flatMap(e -> e.verdict().detail()).orElse("");
    }

    private static Stream<JudgedSource> flatten(List<ListedSource> sources, List<String> above) {
        return sources.stream().flatMap(source -> {
            List<String> via =
                    Stream.concat(above.stream(), Stream.of(source.via())).toList();
            return Stream.concat(Stream.of(new JudgedSource(source, via)), flatten(source.sources(), via));
        });
    }
}
