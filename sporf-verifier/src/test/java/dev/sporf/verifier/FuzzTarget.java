package dev.sporf.verifier;

import dev.sporf.verifier.internal.publishing.EnvelopeChecks;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What is fuzzed. Public for Jazzer, which calls the two static methods. */
public enum FuzzTarget {
    QUOTE(FuzzSeeds::quotes, ParserChecks::quote, SplicedReceipts::withQuotePart),
    LOG(FuzzSeeds::logs, ParserChecks::log, SplicedReceipts::withLog),
    PROOF(FuzzSeeds::proofs, ParserChecks::proof, SplicedReceipts::withProof),
    POLICY(FuzzSeeds::policies, ParserChecks::policy, SplicedReceipts::underPolicy),
    FIELD(FuzzSeeds::fields, ParserChecks::field, SplicedReceipts::withField),
    // Java alone reads these three here; shared vectors compare the verifiers.
    BOOT(FuzzSeeds::boots, ParserChecks::boot, input -> {}),
    ENVELOPE(EnvelopeChecks::seeds, EnvelopeChecks::check, input -> {}),
    KEY(EnvelopeChecks::keySeeds, EnvelopeChecks::checkKeys, input -> {}),
    // These two ask both verifiers about every input, so nothing is left to compare afterwards.
    EXCHANGE(FuzzSeeds::exchanges, SplicedReceipts::withExchange, input -> {}),
    RECEIPT(FuzzSeeds::receipts, SplicedReceipts::whole, input -> {});

    private static FuzzTarget chosen;

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final Parts parts;

    private record Parts(Supplier<List<byte[]>> seeds, Predicate<byte[]> check, Consumer<byte[]> comparison) {}

    FuzzTarget(Supplier<List<byte[]>> seeds, Predicate<byte[]> check, Consumer<byte[]> comparison) {
        this.parts = new Parts(seeds, check, comparison);
    }

    public static void fuzzerInitialize(String[] arguments) {
        chosen = valueOf(arguments[0]);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        chosen.check(input);
    }

    List<byte[]> seeds() {
        return parts.seeds().get();
    }

    /** Throws on a finding, and otherwise says whether the input was accepted. */
    boolean check(byte[] input) {
        return parts.check().test(input);
    }

    /** Puts the input in its place in a receipt, for both verifiers. Too slow to do for every input. */
    void compareVerifiers(byte[] input) {
        parts.comparison().accept(input);
    }

    String directoryName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
