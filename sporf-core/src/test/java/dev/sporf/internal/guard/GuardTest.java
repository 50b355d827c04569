package dev.sporf.internal.guard;

import static dev.sporf.internal.guard.Standing.Rank.KNOWN;
import static dev.sporf.internal.guard.Standing.Rank.PAID;
import static dev.sporf.internal.guard.Standing.Rank.STRANGER;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.guard.GuardSettings.Mode;
import dev.sporf.internal.guard.GuardSettings.Secret;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.FvdsPublicKey;
import dev.sporf.internal.protocol.puzzle.FvdsSignature;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.puzzle.PuzzleVectors;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GuardTest {
    private static final PuzzleTarget TARGET = new PuzzleTarget("GET", "shop.example", "/a", "?b");
    private static final Claim GET = new Claim(TARGET, "nonce", null);
    private static final Claim POST =
            new Claim(new PuzzleTarget("POST", "shop.example", "/a", "?b"), "nonce", "digest");
    private static final Secret SECRET = Secret.of("s".repeat(32));
    private static final List<FvdsPublicKey> CLIENTS = List.of(PuzzleVectors.KEY.publicKey());
    private static final int MAX_SPENT = 4;

    private final AtomicLong millis = new AtomicLong(1_800_000_000_000L);
    private final Guard guard = guard(Mode.AUTO, SECRET, CLIENTS);
    private double load;
    private final Scarcity seats = guard.watch("seats", () -> load);

    @Test
    void aSolutionWorksOnceAndWithAnyNonce() throws Exception {
        String solution = solve(GET);

        assertThat(guard.examine(new Claim(TARGET, "a new one", null), solution))
                .isEqualTo(PAID);
        assertThat(guard.examine(GET, solution)).isEqualTo(STRANGER);
    }

    @Test
    void aChallengeWorksOnceWhoeverSolvesIt() throws Exception {
        Challenge challenge = challenge(GET);

        assertThat(guard.examine(GET, AuraSolution.solve(challenge).field())).isEqualTo(PAID);
        assertThat(guard.examine(GET, AuraSolution.solve(challenge).field())).isEqualTo(STRANGER);
        assertThat(guard.examine(GET, sign(challenge).field())).isEqualTo(STRANGER);
    }

    @Test
    void aSolutionIsTiedToItsRequest() throws Exception {
        String solution = solve(GET);

        assertThat(List.of(
                        new PuzzleTarget("HEAD", "shop.example", "/a", "?b"),
                        new PuzzleTarget("GET", "other.example", "/a", "?b"),
                        new PuzzleTarget("GET", "shop.example", "/c", "?b"),
                        new PuzzleTarget("GET", "shop.example", "/a", "?c")))
                .allMatch(other -> guard.examine(new Claim(other, null, null), solution) == STRANGER);
        assertThat(guard.examine(GET, solution)).isEqualTo(PAID);
    }

    @Test
    void aChallengeCannotBeMadeEasierOrLonger() throws Exception {
        Challenge real = challenge(GET);
        for (Challenge changed : List.of(
                new Challenge(real.nonce(), real.expiry(), 0, 0, real.tag()),
                new Challenge(real.nonce(), real.expiry(), real.bits(), 1, real.tag()),
                new Challenge(real.nonce(), real.expiry() + 1, real.bits(), 0, real.tag()),
                new Challenge(challenge(GET).nonce(), real.expiry(), real.bits(), 0, real.tag()))) {
            assertThat(guard.examine(GET, AuraSolution.solve(changed).field())).isEqualTo(STRANGER);
        }
    }

    @Test
    void aSolutionExpires() throws Exception {
        String first = solve(GET);
        String second = solve(GET);

        pass(30);
        assertThat(guard.examine(GET, first)).isEqualTo(PAID);
        pass(1);
        assertThat(guard.examine(GET, second)).isEqualTo(STRANGER);
    }

    @Test
    void aWrongSolutionIsRefusedAndSpendsNothing() throws Exception {
        AuraSolution right = AuraSolution.solve(challenge(GET));
        AuraSolution wrong = LongStream.iterate(0, x -> x + 1)
                .mapToObj(x -> new AuraSolution(right.challenge(), right.clientNonce(), x))
                .filter(guess -> !guess.solves())
                .findFirst()
                .orElseThrow();

        assertThat(guard.examine(GET, wrong.field())).isEqualTo(Denial.UNSOLVED);
        assertThat(guard.examine(GET, "?")).isEqualTo(Denial.MALFORMED);
        assertThat(guard.status().spent()).isZero();
        assertThat(guard.examine(GET, right.field())).isEqualTo(PAID);
    }

    @Test
    void aPostIsRepeatedOnlyIfThatVeryRequestWasRefused() throws Exception {
        String solution = solve(POST);

        assertThat(List.of(
                        guard.examine(new Claim(POST.target(), "other", "digest"), solution),
                        guard.examine(new Claim(POST.target(), "nonce", "other"), solution),
                        guard(Mode.OFF, Secret.of(null), CLIENTS).examine(POST, solution)))
                .containsOnly(Denial.NOT_REPEATABLE);
        assertThat(guard.examine(POST, solution)).isEqualTo(PAID);
        assertThat(guard.examine(POST, solution)).isEqualTo(Denial.NOT_REPEATABLE);
    }

    @Test
    void nodesWithOneSecretEachTakeASolutionOnceButNotAfterARestart() throws Exception {
        Guard other = guard(Mode.AUTO, SECRET, CLIENTS);
        String solution = solve(GET);

        assertThat(guard(Mode.AUTO, Secret.of(null), CLIENTS).examine(GET, solution))
                .isEqualTo(STRANGER);
        assertThat(other.examine(GET, solution)).isEqualTo(PAID);
        assertThat(other.examine(GET, solution)).isEqualTo(STRANGER);
        pass(1);
        assertThat(guard(Mode.AUTO, SECRET, CLIENTS).examine(GET, solution)).isEqualTo(STRANGER);
    }

    @Test
    void aFullMemoryForgivesNoReplayAndLocksNobodyOut() throws Exception {
        List<String> spent = new ArrayList<>();
        for (int i = 0; i < 5 * MAX_SPENT; i++) {
            spent.add(solve(GET));
            assertThat(guard.examine(GET, spent.get(i))).isEqualTo(PAID);
            assertThat(guard.status().spent()).isLessThanOrEqualTo(MAX_SPENT);
            pass(i % 7 == 6 ? 1 : 0);
        }

        assertThat(spent).allMatch(solution -> guard.examine(GET, solution) == STRANGER);
    }

    @Test
    void aClockThatIsSetBackRevivesNothing() throws Exception {
        String old = solve(GET);
        assertThat(guard.examine(GET, old)).isEqualTo(PAID);
        pass(60);
        assertThat(guard.examine(GET, solve(GET))).isEqualTo(PAID);
        assertThat(guard.status().spent()).isOne();

        pass(-3600);
        assertThat(guard.examine(GET, old)).isEqualTo(STRANGER);
        assertThat(guard.examine(GET, solve(GET))).isEqualTo(PAID);
    }

    @Test
    void aSignatureIsCheckedCheapestStepFirst() throws Exception {
        FvdsSolution right = sign(challenge(GET));
        FvdsSignature bad = new FvdsSignature(
                1, 1, right.signature().s().shiftRight(1), right.signature().t());
        FvdsSolution unsolved = LongStream.iterate(0, x -> x + 1)
                .mapToObj(x -> new FvdsSolution(right.challenge(), right.modulus(), x, bad))
                .filter(guess -> guess.solvedDigest(TARGET).isEmpty())
                .findFirst()
                .orElseThrow();
        String forged = new FvdsSolution(right.challenge(), right.modulus(), right.x(), bad).field();

        assertThat(guard.examine(GET, unsolved.field())).isEqualTo(Denial.UNSOLVED);
        assertThat(guard(Mode.AUTO, SECRET, List.of()).examine(GET, right.field()))
                .isEqualTo(Denial.UNKNOWN_KEY);
        assertThat(guard.examine(GET, forged)).isEqualTo(Denial.BAD_SIGNATURE);
        assertThat(guard.examine(GET, forged)).as("each check is paid for").isEqualTo(STRANGER);
        assertThat(guard.examine(GET, sign(challenge(GET)).field())).isEqualTo(KNOWN);
    }

    @Test
    void aSignatureForAnotherServerIsOfNoUse() throws Exception {
        PuzzleTarget elsewhere = new PuzzleTarget("GET", "other.example", "/a", "?b");
        String relayed =
                FvdsSolution.solve(challenge(GET), elsewhere, PuzzleVectors.KEY).field();

        assertThat(guard.examine(GET, relayed)).isIn(Denial.UNSOLVED, Denial.BAD_SIGNATURE);
    }

    @Test
    void aResourceHasThreeShares() {
        load = 0.49;
        assertThat(IntStream.range(0, 10_000)).allMatch(i -> seats.judge(STRANGER, 1) == null);
        assertThat(guard.status().asking()).isEmpty();

        load = 0.79;
        assertThat(seats.judge(STRANGER, 128)).as("a trickle passes").isNull();
        assertThat(seats.judge(STRANGER, 1)).isEqualTo(Denial.UNPAID);
        assertThat(seats.judge(PAID, 1)).isNull();
        assertThat(guard.status().asking()).isEqualTo(Map.of("seats", 4));

        load = 0.8;
        assertThat(seats.judge(PAID, 1)).isEqualTo(Denial.NO_ROOM);
        assertThat(seats.judge(KNOWN, 1)).isNull();
        assertThat(guard(Mode.AUTO, SECRET, List.of()).watch("all", () -> 1).judge(PAID, 1))
                .as("nothing is reserved for nobody")
                .isNull();
    }

    @Test
    void theOtherModesIgnoreTheLoad() {
        assertThat(guard(Mode.ALWAYS, SECRET, CLIENTS).watch("idle", () -> 0).judge(STRANGER, 1))
                .isEqualTo(Denial.UNPAID);
        assertThat(guard(Mode.OFF, SECRET, CLIENTS).watch("full", () -> 1).judge(STRANGER, 1000))
                .isNull();
    }

    @Test
    void difficultyFollowsThoseWhoPayAndFallsAgain() {
        load = 0.7;
        assertThat(bitsAfterEachSecondOf(STRANGER, 2)).containsExactly(4, 4);
        assertThat(bitsAfterEachSecondOf(PAID, 5)).containsExactly(5, 6, 7, 8, 8);
        load = 0.6;
        assertThat(bitsAfterEachSecondOf(PAID, 1)).containsExactly(7);
        pass(60);
        assertThat(challenge(GET).bits()).isEqualTo(4);
    }

    @Test
    void aBudgetComesBackAndRunsUpNoDebt() {
        Guard.Metered logs = guard.logs();
        logs.budget().charge(499);
        assertThat(logs.scarcity().judge(STRANGER, 1)).isNull();
        logs.budget().charge(Integer.MAX_VALUE);
        assertThat(logs.scarcity().judge(STRANGER, 1)).isEqualTo(Denial.UNPAID);
        pass(6);
        assertThat(logs.scarcity().judge(STRANGER, 1)).isNull();
    }

    @Test
    void aPoolThatIsStillFillingIsNotUnderPressure() {
        AtomicLong available = new AtomicLong(40);
        KeyLevel level = new KeyLevel(() -> new KeyLevel.Reading(available.get(), 1000), this::nanos);
        assertThat(level.leaseLoad()).isZero();

        available.set(5000);
        pass(1);
        assertThat(level.responseLoad()).isZero();
        level.take(4500);
        assertThat(level.leaseLoad()).isOne();
        assertThat(level.responseLoad()).isZero();
        level.take(250);
        assertThat(level.responseLoad()).isEqualTo(0.5);
    }

    private List<Integer> bitsAfterEachSecondOf(Standing standing, int seconds) {
        List<Integer> bits = new ArrayList<>();
        for (int i = 0; i < seconds; i++) {
            seats.judge(standing, 1);
            pass(1);
            bits.add(challenge(GET).bits());
        }
        return bits;
    }

    private Guard guard(Mode mode, Secret secret, List<FvdsPublicKey> clients) {
        return new Guard(
                new GuardSettings(mode, secret, clients, 4, 8, 20, Duration.ofSeconds(30), 100, MAX_SPENT),
                () -> Instant.ofEpochMilli(millis.get()),
                this::nanos);
    }

    private long nanos() {
        return millis.get() * 1_000_000;
    }

    private void pass(int seconds) {
        millis.addAndGet(1000L * seconds);
    }

    private Challenge challenge(Claim claim) {
        return requireNonNull(guard.refuse(Denial.UNPAID, claim, seats).challenge());
    }

    private String solve(Claim claim) throws InterruptedException {
        return AuraSolution.solve(challenge(claim)).field();
    }

    private static FvdsSolution sign(Challenge challenge) throws InterruptedException {
        return FvdsSolution.solve(challenge, TARGET, PuzzleVectors.KEY);
    }
}
