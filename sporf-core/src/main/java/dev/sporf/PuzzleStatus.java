package dev.sporf;

import java.util.Map;

/**
 * How the puzzles are doing at one moment. Counts run from the creation of the {@link Sporf}.
 *
 * @param mode when puzzles are set
 * @param asking for each resource at which strangers are now asked, the difficulty in bits
 * @param issued the puzzles that were set
 * @param solved the strangers' solutions that were right
 * @param signed the known clients' solutions that were right
 * @param rejected the solutions that were wrong, expired or used
 * @param turnedAway the strangers who had paid, and found only the known clients' share left
 * @param remembered the spent solutions that are in memory
 */
public record PuzzleStatus(
        PuzzleMode mode,
        Map<String, Integer> asking,
        long issued,
        long solved,
        long signed,
        long rejected,
        long turnedAway,
        int remembered) {
    /** Copies the map. */
    public PuzzleStatus {
        asking = Map.copyOf(asking);
    }

    /** {@return the difficulty of the hardest puzzle that is now set; 0 if none is} */
    public int bits() {
        return asking.values().stream().mapToInt(Integer::intValue).max().orElse(0);
    }
}
