package dev.sporf.benchmarks.micro;

import dev.sporf.internal.guard.Claim;
import dev.sporf.internal.guard.Denial;
import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.guard.Refusal;
import dev.sporf.internal.guard.Standing;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.wire.Bytes;
import java.time.Instant;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What a puzzle costs the server, and its solver. */
@State(Scope.Thread)
public class PuzzleBenchmark {
    private static final Claim CLAIM =
            new Claim(new PuzzleTarget("GET", "shop.example", "/api/inbox", "?"), null, null);

    private final GuardSettings.Secret secret = GuardSettings.Secret.of(null);
    private final Guard guard = new Guard(GuardSettings.of(GuardSettings.Mode.ALWAYS, secret, List.of(), 16, 16));
    private final Challenge challenge = new Challenger(secret.bytes().toArray())
            .issue(
                    Challenger.clientId(CLAIM.target(), null, null),
                    Instant.now().plusSeconds(3600).getEpochSecond(),
                    16);
    private String wrong = "";

    @Setup
    public void guess() {
        for (long x = 0; guard.examine(CLAIM, wrong) != Denial.UNSOLVED; x++) {
            wrong = new AuraSolution(challenge, Bytes.of(new byte[16]), x).field();
        }
    }

    @Benchmark
    public Refusal issue() {
        return guard.refuse(Denial.UNPAID, CLAIM, guard.logs().scarcity());
    }

    /** Parses the field, and checks the tag and the puzzle. */
    @Benchmark
    public Standing refuseWrongSolution() {
        return guard.examine(CLAIM, wrong);
    }

    @Benchmark
    public AuraSolution solve16Bits() throws InterruptedException {
        return AuraSolution.solve(challenge);
    }
}
