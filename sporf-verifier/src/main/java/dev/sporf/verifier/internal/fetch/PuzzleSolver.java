package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.Threads;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.Solution;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * How a client answers puzzles.
 *
 * @param maxBits the hardest puzzle that it takes on
 * @param keys by origin, since a signature tells a server who is asking
 */
public record PuzzleSolver(int maxBits, Map<String, FvdsPrivateKey> keys) {
    public static final int DEFAULT_MAX_BITS = 24;
    public static final PuzzleSolver DEFAULT = new PuzzleSolver(DEFAULT_MAX_BITS, Map.of());

    // A search can only be interrupted, so it has a thread that its caller can stop at the deadline.
    private static final ExecutorService SEARCHERS = Executors.newCachedThreadPool(Threads.named("sporf-puzzles"));

    public PuzzleSolver {
        if (maxBits < 0 || maxBits > Challenge.MAX_BITS) {
            throw new IllegalArgumentException("A puzzle has 0 to " + Challenge.MAX_BITS + " bits, not " + maxBits);
        }
        keys = Map.copyOf(keys);
    }

    public PuzzleSolver upTo(int bits) {
        return new PuzzleSolver(bits, keys);
    }

    /**
     * This solver, with a key for the origin of one more URL.
     *
     * @throws IllegalArgumentException if that is not an absolute http or https URL
     */
    public PuzzleSolver with(URI server, FvdsPrivateKey key) {
        Map<String, FvdsPrivateKey> more = new HashMap<>(keys);
        try {
            more.put(Target.of(server).origin(), key);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("A client key needs its server's URL: " + e.getMessage(), e);
        }
        return new PuzzleSolver(maxBits, more);
    }

    boolean signsFor(Target target) {
        return keys.containsKey(target.origin());
    }

    /** Solves a puzzle, whose difficulty the caller has checked. */
    Solution solve(Challenge challenge, String method, Target target, Deadline deadline)
            throws TimeoutException, InterruptedException {
        Future<Solution> search = SEARCHERS.submit(() -> search(challenge, method, target));
        try {
            return search.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IllegalStateException("A puzzle could not be solved", e);
        } finally {
            search.cancel(true);
        }
    }

    private Solution search(Challenge challenge, String method, Target target) throws InterruptedException {
        FvdsPrivateKey key = keys.get(target.origin());
        if (key == null) {
            return AuraSolution.solve(challenge);
        }
        String query = target.query().isEmpty() ? "?" : target.query();
        var message =
                new dev.sporf.internal.protocol.puzzle.PuzzleTarget(method, target.authority(), target.path(), query);
        return FvdsSolution.solve(challenge, message, key);
    }
}
