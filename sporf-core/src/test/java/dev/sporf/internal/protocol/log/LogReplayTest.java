package dev.sporf.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogReplayTest {
    private static final List<LogEntry> ENTRIES = IntStream.range(0, 2100)
            .mapToObj(i -> LogEntry.of("/bin/" + i, Hash.ZERO))
            .toList();

    private final RunId run = RunId.random();
    private final List<String> asked = new ArrayList<>();
    private final List<Integer> room = new ArrayList<>();

    @Test
    void answersForEveryCountHoweverItWasExtended() {
        LogReplay log = LogReplay.EMPTY
                .plus(encoded(0, 9), 3)
                .plus(new byte[0], 9)
                .plus(encoded(3, 4), 9)
                .plus(encoded(4, 9), 8);

        assertThat(log.encoded().toArray()).isEqualTo(encoded(0, 8));
        for (int count = 0; count <= 8; count++) {
            assertThat(claim(count).isMetBy(log)).isTrue();
            assertThat(log.entriesAfter(count)).containsExactlyElementsOf(ENTRIES.subList(count, 8));
        }
        assertThat(claim(9).isMetBy(log)).isFalse();
        assertThat(new LogClaim(LogName.IMA, 7, claim(8).head()).isMetBy(log)).isFalse();
        assertThat(new LogClaim(LogName.IMA, 8, Optional.empty()).isMetBy(log)).isFalse();
    }

    @Test
    void downloadsOnlyWhatIsNewInAlignedBlocksWithinOneLimit() {
        LogReplay known = LogReplay.EMPTY.plus(encoded(0, 5), 5).withoutEntries();

        LogReplay log = known.download(run, claim(2100), 1 << 20, serverWith(2100));

        assertThat(asked).containsExactly("from=5&to=1024", "from=1024&to=2048", "from=2048&to=2100");
        assertThat(room)
                .isEqualTo(Stream.of(5, 1024, 2048)
                        .map(had -> (1 << 20) - encoded(0, had).length)
                        .toList());
        assertThat(claim(2100).isMetBy(log)).isTrue();
    }

    @Test
    void stopsAtTheFirstShortBlock() {
        LogReplay log = LogReplay.EMPTY.download(run, claim(2100), 1 << 20, serverWith(1000));

        assertThat(asked).hasSize(1);
        assertThat(log.count()).isEqualTo(1000);
    }

    private LogReplay.Download<RuntimeException> serverWith(int entries) {
        return (resource, maxBytes) -> {
            String query = resource.replace("measurements/" + run + "/application?", "");
            asked.add(query);
            room.add(maxBytes);
            String[] words = query.split("[=&]", -1);
            return encoded(Integer.parseInt(words[1]), Math.min(entries, Integer.parseInt(words[3])));
        };
    }

    private static LogClaim claim(int count) {
        return LogClaim.stated(LogName.APPLICATION, count, new MeasurementList(ENTRIES.subList(0, count)).head());
    }

    private static byte[] encoded(int from, int to) {
        Encoder out = new Encoder();
        ENTRIES.subList(from, to).forEach(entry -> out.raw(entry.bytes()));
        return out.toArray();
    }
}
