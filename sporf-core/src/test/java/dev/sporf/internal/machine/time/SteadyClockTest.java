package dev.sporf.internal.machine.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SteadyClockTest {
    private static final long START = 1_800_000_000_000L;
    private static final long HOUR = 3_600_000;
    private static final long PROBATION = SteadyClock.PROBATION.toMillis();

    @TempDir
    Path directory;

    private long awake;
    private long asleep;
    private long error;
    private SteadyClock clock;

    @BeforeEach
    void start() throws IOException {
        TimeAsleep counted = new TimeAsleep(directory.resolve("uptime"), this::nanoTime);
        clock = new SteadyClock(() -> START + awake + asleep + error, this::nanoTime, counted::millis);
        errorAfter(0);
    }

    @Test
    void aJumpAheadThatIsCorrectedNeverShows() throws IOException {
        error = HOUR;
        assertThat(errorAfter(1000)).isZero();
        assertThat(errorAfter(PROBATION - 1)).isZero();
        assertThat(clock.warning().orElseThrow()).contains("3600 s");

        error = 0;
        assertThat(errorAfter(1000)).isZero();
        assertThat(clock.warning()).isEmpty();

        error = HOUR;
        assertThat(errorAfter(1000)).isZero();
    }

    @Test
    void aStepAheadThatLastsIsFollowed() throws IOException {
        error = HOUR;
        errorAfter(1000);

        assertThat(errorAfter(PROBATION)).isEqualTo(HOUR);
        assertThat(clock.warning()).isEmpty();
    }

    @Test
    void aClockThatKeepsGainingIsNeverFollowedFar() throws IOException {
        for (int second = 0; second < 1000; second++) {
            error += 500;
            assertThat(errorAfter(1000)).isBetween(0L, 2000L);
        }
    }

    @Test
    void aStepBackAndTheReturnFromItAreFollowedAtOnce() throws IOException {
        error = -HOUR;
        assertThat(errorAfter(1000)).isEqualTo(-HOUR);

        error = 0;
        assertThat(errorAfter(1000)).isZero();
    }

    @Test
    void aCorrectionThatHasLastedIsNotUndoneByAJump() throws IOException {
        error = -HOUR;
        errorAfter(1000);
        errorAfter(PROBATION);

        error = 0;
        assertThat(errorAfter(1000)).isEqualTo(-HOUR);
    }

    @Test
    void aSuspendIsNoJump() throws IOException {
        asleep = 8 * HOUR;

        assertThat(errorAfter(1000)).isZero();
        assertThat(clock.warning()).isEmpty();
    }

    private long errorAfter(long millis) throws IOException {
        awake += millis;
        Files.writeString(directory.resolve("uptime"), (500 + (awake + asleep) / 1000) + ".25 17.00\n");
        return clock.now().unixMillis() - (START + awake + asleep);
    }

    private long nanoTime() {
        return MILLISECONDS.toNanos(awake);
    }
}
