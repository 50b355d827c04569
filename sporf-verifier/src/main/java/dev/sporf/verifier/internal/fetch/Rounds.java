package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Request;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The puzzles of one request. A 429 is not signed, so a request that may change something is repeated only once, and
 * unchanged: a server refuses that repeat unless it did refuse the first.
 */
public final class Rounds {
    static final int TOO_MANY_REQUESTS = 429;

    private static final int MOST_OF_A_READ = 3;
    private static final int FORBIDDEN = 403;

    /** How the guard refuses a request that has a solution. */
    private static final Set<Integer> REFUSALS = Set.of(400, FORBIDDEN, TOO_MANY_REQUESTS, 503);

    private final PuzzleSolver solver;
    private final Request request;
    private int solved;

    public Rounds(PuzzleSolver solver, Request request) {
        this.solver = solver;
        this.request = request;
    }

    /** The {@code Sporf-Solution} with which to repeat the request, or empty if this answer is the last. */
    public Optional<String> next(int status, Fields answer, Deadline deadline) throws FetchException {
        if (answer.has(Protocol.SIGNATURE_INPUT)) {
            return Optional.empty(); // The application has seen the request.
        }
        Optional<String> puzzle = status == TOO_MANY_REQUESTS ? answer.find(PuzzleFields.PUZZLE) : Optional.empty();
        if (puzzle.isPresent()) {
            return Optional.of(solve(accept(puzzle.get()), deadline));
        }
        if (solved > 0 && isRefusal(status)) {
            String problem = "was refused with " + status + " (not verified) after its puzzle was solved";
            throw failure(problem + advice(status), status, null);
        }
        return Optional.empty();
    }

    private Challenge accept(String puzzle) throws FetchException {
        if (solved == (isRead() ? MOST_OF_A_READ : 1)) {
            throw failure("got yet another puzzle after " + solved + " solved", TOO_MANY_REQUESTS, null);
        }
        try {
            Challenge challenge = Challenge.parse(puzzle);
            if (challenge.bits() > solver.maxBits()) {
                String problem = "got a puzzle of " + challenge.bits() + " bits, above the limit of " + solver.maxBits()
                        + ". Try later, or raise --max-puzzle-bits (maxPuzzleBits in Java)";
                throw failure(problem, TOO_MANY_REQUESTS, null);
            }
            return challenge;
        } catch (MalformedException e) {
            throw failure("got a puzzle that does not parse: " + e.getMessage(), TOO_MANY_REQUESTS, e);
        }
    }

    private String solve(Challenge challenge, Deadline deadline) throws FetchException {
        try {
            solved++;
            return solver.solve(challenge, request.method(), request.target(), deadline)
                    .field();
        } catch (TimeoutException e) {
            String problem = "got a puzzle of " + challenge.bits() + " bits, which was not solved in time";
            throw failure(problem, TOO_MANY_REQUESTS, e);
        } catch (InterruptedException e) {
            throw FetchException.interrupted(e);
        }
    }

    // A proof is never signed, so its statuses are for its caller to explain, or to wait out.
    private boolean isRefusal(int status) {
        return request.fields().has(Protocol.NONCE) ? REFUSALS.contains(status) : isRefusedKey(status);
    }

    private String advice(int status) {
        return isRefusedKey(status)
                ? ". Check that the server's sporf.puzzles.known-clients lists this client key and, behind a proxy,"
                        + " its sporf.public-url"
                : "";
    }

    private boolean isRefusedKey(int status) {
        return status == FORBIDDEN && solver.signsFor(request.target());
    }

    private boolean isRead() {
        return request.method().equals("GET") || request.method().equals("HEAD");
    }

    private FetchException failure(String problem, int status, @Nullable Exception cause) {
        String what = request.method() + " "
                + Text.printable(request.target().origin() + request.target().path());
        String doubt = isRead() ? "" : ". Whether it was carried out is not known";
        return new FetchException(what + " " + problem + doubt, status, cause);
    }
}
