package dev.sporf.internal.machine.measurement;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImaLogTest {
    private static final LogEntry A = Logs.entry("a");
    private static final LogEntry B = Logs.entry("b");

    private final Path list;
    private final Path state;

    ImaLogTest(@TempDir Path folder) {
        this.list = folder.resolve("list");
        this.state = folder.resolve("state");
    }

    @Test
    void findsTheQuotedPrefixOfAGrowingListInAnyOrder() throws IOException {
        append(A.bytes());
        append(Arrays.copyOf(B.bytes(), 40));
        try (ImaLog ima = open()) {
            assertThat(ima.countAt(Map.of(10, Logs.head(A)))).isEqualTo(1);

            append(Arrays.copyOfRange(Logs.bytes(B, A), 40, Logs.bytes(B, A).length));

            assertThat(ima.countAt(Map.of(10, Logs.head(A, B)))).isEqualTo(2);
            assertThat(ima.countAt(Map.of(10, Logs.head(A)))).isEqualTo(1);
            assertThat(Logs.entries(ima.served())).containsExactly(A, B, A);
        }
    }

    @Test
    void readsEachByteOfALongListOnce() throws IOException {
        LogEntry[] many =
                IntStream.range(0, 100_000).mapToObj(i -> Logs.entry("f" + i)).toArray(LogEntry[]::new);
        append(Logs.bytes(many));
        AtomicLong read = new AtomicLong();
        try (ImaLog ima = new ImaLog(list, () -> counting(read), state)) {
            assertThat(read.getAndSet(0)).isEqualTo(Files.size(list));
            append(A.bytes());

            assertThat(ima.countAt(Map.of(10, A.extend(Logs.head(many))))).isEqualTo(100_001);
            assertThatThrownBy(() -> ima.countAt(Map.of(10, Logs.DIGEST))).isInstanceOf(ImaMismatchException.class);
            assertThat(read).hasValue(A.bytes().length);
        }
    }

    @Test
    void startingOverKeepsTheLogOnlyIfTheListHasMerelyGrown() throws IOException {
        append(A.bytes());
        try (ImaLog ima = open()) {
            ServedLog first = ima.served();
            Files.delete(list);
            append(Logs.bytes(A, B));
            ima.startOver();
            append(A.bytes());

            assertThat(ima.countAt(Map.of(10, Logs.head(A, B, A)))).isEqualTo(3);
            assertThat(ima.served()).isSameAs(first);

            Files.write(list, Logs.bytes(A, A, B, B));
            ima.startOver();

            assertThat(Logs.entries(ima.served())).containsExactly(A, A, B, B);
            assertThat(Logs.entries(first)).containsExactly(A, B, A);
        }
    }

    @Test
    void leavesOutEntriesForOtherPcrs() throws IOException {
        byte[] other = B.bytes();
        other[0] = 11;
        append(other);
        append(A.bytes());
        try (ImaLog ima = open()) {
            assertThat(ima.countAt(Map.of(10, Logs.head(A)))).isEqualTo(1);
            assertThat(Logs.entries(ima.served())).containsExactly(A);
        }
    }

    @Test
    void saysWhyNoPrefixMatches() throws IOException {
        append(A.bytes());
        try (ImaLog ima = open()) {
            assertThatThrownBy(() -> ima.countAt(Map.of())).hasMessageContaining("does not hold PCR 10");
            assertThatThrownBy(() -> ima.countAt(Map.of(10, Hash.ZERO))).hasMessageContaining("never been extended");
            assertThatThrownBy(() -> ima.countAt(Map.of(10, Logs.head(B)))).hasMessageContaining("no prefix of its 1");
        }
    }

    @Test
    void theKernelsListIsTheDefaultOnlyWithItsTpm() throws IOException {
        assertThat(ImaLog.open(null, true, state, list)).as("no IMA").isNull();
        append(A.bytes());

        assertThat(ImaLog.open(null, false, state, list)).isNull();
        assertThat(ImaLog.open("none", true, state, list)).isNull();
        try (ImaLog ima = requireNonNull(ImaLog.open(null, true, state, list))) {
            assertThat(ima.served().count()).isEqualTo(1);
        }
    }

    @Test
    void aListThatCannotBeUsedStopsStartUp() throws IOException {
        assertThatThrownBy(this::open).isInstanceOfSatisfying(ImaUnreadableException.class, e -> {
            assertThat(e.path()).isEqualTo(list);
            assertThat(e.remedy()).contains("sporf.ima.log");
        });

        append(Logs.captured("ascii"));

        assertThatThrownBy(() -> ImaLog.open(null, true, state, list))
                .isInstanceOf(ImaUnreadableException.class)
                .hasMessageContaining("not the ascii list");
    }

    @Test
    void aListThatTheUserMayNotReadNamesTheRemedy() throws IOException {
        append(A.bytes());
        Assumptions.assumeTrue(list.toFile().setReadable(false, false) && !Files.isReadable(list), "root reads all");

        assertThatThrownBy(() -> ImaLog.open(null, true, state, list))
                .isInstanceOf(ImaUnreadableException.class)
                .hasMessageContaining("chgrp");
    }

    private InputStream counting(AtomicLong count) throws IOException {
        return new FileInputStream(list.toFile()) {
            @Override
            public int read(byte[] into, int at, int length) throws IOException {
                int read = super.read(into, at, length);
                count.addAndGet(Math.max(0, read));
                return read;
            }
        };
    }

    private ImaLog open() throws IOException {
        return requireNonNull(ImaLog.open(list.toString(), false, state));
    }

    private void append(byte[] bytes) throws IOException {
        Files.write(list, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
