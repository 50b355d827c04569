package dev.sporf.verifier;

import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Rounds;
import dev.sporf.verifier.internal.message.Fields;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Answers the puzzles of one request that another HTTP client sends. Not for several threads.
 *
 * @see Verifier#puzzleRounds
 */
public final class PuzzleRounds {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Rounds rounds;

    PuzzleRounds(Rounds rounds) {
        this.rounds = rounds;
    }

    /**
     * Looks at an answer's head, and solves its puzzle, if it has one, within 30 seconds.
     *
     * @return the fields to set on the request, which is then sent again <b>otherwise unchanged</b>, with the same nonce.
     *     Empty if this is the answer to verify
     * @throws UnavailableException if the puzzle is too hard, malformed or one too many, or a solution was refused
     */
    public Map<String, String> next(int status, Map<String, ? extends List<String>> fields)
            throws UnavailableException {
        try {
            return rounds.next(status, Fields.of(fields), Deadline.after(TIMEOUT))
                    .map(solution -> Map.of(PuzzleFields.SOLUTION, solution))
                    .orElse(Map.of());
        } catch (FetchException e) {
            throw new UnavailableException(e);
        }
    }
}
