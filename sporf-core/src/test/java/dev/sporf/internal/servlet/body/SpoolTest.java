package dev.sporf.internal.servlet.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    private static final int MEMORY = 100_000;

    @TempDir
    Path directory;

    @Test
    void givesBackWhatWasWrittenAndThenItsRoom() throws IOException {
        long free = 1 << 22;
        BodyRoom room = new BodyRoom(MEMORY, directory, () -> free);
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            try (Spool spool = new Spool(room)) {
                for (int step = random.nextInt(20); step > 0; step--) {
                    byte[] bytes = new byte[3 + random.nextInt(1 << random.nextInt(18))];
                    random.nextBytes(bytes);
                    spool.append(bytes, 1, bytes.length - 3);
                    expected.write(bytes, 1, bytes.length - 3);
                    if (random.nextInt(5) == 0) {
                        int size = random.nextBoolean() ? 0 : random.nextInt(expected.size() + 1);
                        byte[] kept = expected.toByteArray();
                        expected.reset();
                        expected.write(kept, 0, size);
                        spool.truncate(size);
                    }
                }
                assertThat(Arrays.mismatch(written(spool), expected.toByteArray()))
                        .isNegative();
                assertThat(Arrays.mismatch(spool.open().readAllBytes(), expected.toByteArray()))
                        .isNegative();
                assertThat(directory).isEmptyDirectory();
            }
        }
        assertThat(room.takeMemory(MEMORY)).isTrue();
        assertThat(room.takeMemory(1)).isFalse();
        room.takeDisk(free / 2);
        assertThatIOException().isThrownBy(() -> room.takeDisk(1 + free / 4));
    }

    @Test
    void aSmallBodyNeedsNoRoomAndOutlastsItsClose() throws IOException {
        Spool spool = new Spool(BodyRoom.of(0, directory.resolve("missing")));
        spool.append(new byte[10_000], 0, 10_000);
        spool.append(new byte[Spool.UNCOUNTED], 0, Spool.UNCOUNTED - 10_000);

        assertThatThrownBy(() -> spool.append(new byte[1], 0, 1))
                .isInstanceOf(Spool.NoRoomException.class)
                .hasCauseInstanceOf(NoSuchFileException.class)
                .hasMessageNotContaining(directory.toString());
        spool.close();
        assertThat(written(spool)).hasSize(Spool.UNCOUNTED);
    }

    @Test
    void aFullDiskRefusesAWriteWholeAndKeepsTheRest() throws IOException {
        try (Spool spool = new Spool(new BodyRoom(0, directory, () -> MEMORY))) {
            byte[] bytes = new byte[MEMORY / 3];
            new Random(1).nextBytes(bytes);
            spool.append(bytes, 0, bytes.length);

            assertThatThrownBy(() -> spool.append(new byte[MEMORY / 2], 0, MEMORY / 2))
                    .isInstanceOf(Spool.NoRoomException.class);
            assertThat(written(spool)).isEqualTo(bytes);
        }
    }

    @Test
    void aFreedBodyFailsRatherThanEndsEarly() throws IOException {
        for (int size : new int[] {MEMORY, MEMORY + 1}) {
            Spool spool = new Spool(BodyRoom.of(MEMORY, directory));
            spool.append(new byte[size], 0, size);
            InputStream reading = spool.open();
            spool.close();

            assertThatIOException().isThrownBy(reading::read);
            assertThatIOException().isThrownBy(() -> written(spool));
            assertThatIOException().isThrownBy(() -> spool.append(new byte[1], 0, 1));
        }
    }

    @Test
    void anInterruptLosesNothing() throws IOException {
        Thread.currentThread().interrupt();
        try (Spool spool = new Spool(BodyRoom.of(0, directory))) {
            spool.append(new byte[MEMORY], 0, MEMORY);
            assertThat(written(spool)).hasSize(MEMORY);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private static byte[] written(Spool spool) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        spool.writeTo(out);
        return out.toByteArray();
    }
}
