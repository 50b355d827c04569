package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sporf.internal.machine.measurement.Logs;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogReaderTest {
    private static final LogEntry ENTRY = Logs.entry("/usr/bin/service");
    private static final byte[] DATA =
            TemplateData.encode("sha256", Logs.DIGEST.bytes(), "/usr/bin/service".getBytes(UTF_8), List.of());

    @Test
    void readsWhatWasWritten() {
        LogReader reader = new LogReader(Logs.bytes(ENTRY, Logs.entry("größe")));

        assertThat(reader.next().digest()).isEqualTo("sha256:" + Logs.DIGEST);
        assertThat(reader.next().name()).isEqualTo("größe");
        assertThat(reader.hasNext()).isFalse();
    }

    @Test
    void everyProperPrefixIsCutShort() {
        for (int length = 1; length < ENTRY.bytes().length; length++) {
            LogReader reader = new LogReader(Arrays.copyOf(ENTRY.bytes(), length));

            assertThat(reader.hasWholeEntry()).isFalse();
            assertThatThrownBy(reader::next)
                    .isInstanceOf(MalformedException.class)
                    .hasMessageContaining("cut short");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Integer.MAX_VALUE, LogReader.MAX_PART_BYTES + 1})
    void anAbsurdLengthIsNotWaitedFor(int length) {
        byte[] bytes = ENTRY.bytes();
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(34, length);

        assertThatThrownBy(new LogReader(bytes)::hasWholeEntry)
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ima", "", "ima-buf", "anything"})
    void theTemplateNameDecidesNothing(String template) {
        LogEntry renamed = read(1, template, DATA);

        assertThat(renamed.name()).isEqualTo(ENTRY.name());
        assertThat(renamed.extend(Hash.ZERO)).isEqualTo(ENTRY.extend(Hash.ZERO));
    }

    @Test
    void aViolationExtendsOnesWhateverItsData() {
        Hash expected = Sha256.of(new byte[32], HexFormat.of().parseHex("ff".repeat(32)));

        for (byte[] data : List.of(DATA, new byte[] {7})) {
            assertThat(read(0, "ima-ng", data).isViolation()).isTrue();
            assertThat(read(0, "ima-ng", data).extend(Hash.ZERO)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', past the end",
        "03000000613a00, past the end",
        "030000006162000100000000, algorithm",
        "03000000613a000100000078, zero byte",
        "03000000613a00010000000009, past the end"
    })
    void refusesTemplateDataOfAnotherShape(String hex, String problem) {
        assertThatThrownBy(() -> read(1, "ima-ng", HexFormat.of().parseHex(hex)))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void refusesTheLegacyLayoutByName() {
        byte[] legacy = new Encoder()
                .raw(Arrays.copyOf(ENTRY.bytes(), 24))
                .raw(TemplateData.prefixed("ima".getBytes(UTF_8)))
                .raw(Bank.SHA1.hash(DATA))
                .raw(TemplateData.prefixed("boot_aggregate".getBytes(UTF_8)))
                .toArray();

        assertThatThrownBy(new LogReader(legacy)::next).hasMessageContaining("ima_template=ima-ng");
    }

    @Property(seed = "2", tries = 500)
    void damageIsMalformedOrReadBackExactly(@ForAll @IntRange(max = 100) int at, @ForAll byte value) {
        byte[] bytes = ENTRY.bytes();
        bytes[at] = value;

        Throwable thrown = catchThrowable(new LogReader(bytes)::next);

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(MalformedException.class);
        } else {
            assertThat(bytes).startsWith(new LogReader(bytes).next().bytes());
        }
    }

    private static LogEntry read(int hashByte, String template, byte[] data) {
        byte[] templateHash = new byte[20];
        templateHash[19] = (byte) hashByte;
        Encoder entry = new Encoder().u32(0).raw(templateHash).raw(TemplateData.prefixed(template.getBytes(UTF_8)));
        return new LogReader(entry.raw(TemplateData.prefixed(data)).toArray()).next();
    }
}
