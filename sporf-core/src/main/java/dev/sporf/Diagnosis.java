package dev.sporf;

import dev.sporf.internal.merkle.MerkleTree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Puts into words the troubles that come with no error of their own. */
final class Diagnosis {
    /** What a slow TPM needs for a quote. */
    private static final Duration LONG_QUOTE = Duration.ofSeconds(1);

    private static final int NEARLY_FULL_PERCENT = 80;

    private Diagnosis() {}

    /** What the next fresh epoch is waiting for, while nothing has failed yet. */
    static String delay(Node node, Session session) {
        Duration busyFor = session.loop().busyFor();
        if (busyFor.compareTo(LONG_QUOTE) > 0) {
            return "The TPM has not answered for " + busyFor.toMillis() + " ms";
        }
        return node.settings().timeUrls().isEmpty()
                ? "The next quote is under way"
                : "The time server (sporf.time.url) has given no newer time";
    }

    static List<String> warnings(Node node) {
        List<String> warnings = new ArrayList<>(node.epochs().upsets());
        node.epochs().pool().trouble().ifPresent(cause -> warnings.add("A key worker died of " + cause));
        if (node.store().waiting() >= node.settings().maxWaiting()) {
            warnings.add("Every place to wait for a seal is taken (sporf.proofs.max-waiting)");
        }
        double proofBytes = (double) node.store().retainedLeaves() * MerkleTree.BYTES_PER_LEAF;
        if (100 * proofBytes / node.settings().maxProofMemory() >= NEARLY_FULL_PERCENT) {
            warnings.add("Proofs take over " + NEARLY_FULL_PERCENT
                    + "% of sporf.proofs.max-memory, past which responses are forgotten early");
        }
        return List.copyOf(warnings);
    }
}
