package dev.sporf.internal.protocol.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BlocksTest {
    private static final String KEY = "0".repeat(32) + ".7";

    @Provide
    Arbitrary<String> written() {
        return Arbitraries.of("\n", "\r", "\r\n", "\n\n", "data:", "sporf:", "spo", "rf: ", ":", "\u00e9")
                .list()
                .ofMaxSize(20)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "7", tries = 500)
    void howAHandlerSplitsItsWritesChangesNothing(
            @ForAll("written") String text, @ForAll @IntRange(min = 1, max = 5) int step) throws IOException {
        List<String> expected = new ArrayList<>();
        StringBuilder block = new StringBuilder();
        for (String line : (text + "\r\r").lines().toList()) {
            if (!line.isEmpty()) {
                block.append(line.startsWith("sporf:") ? ":" : "").append(line).append('\n');
            } else if (!block.isEmpty()) {
                expected.add(block.toString());
                block.setLength(0);
            }
        }

        assertThat(frame(text + "\r\r", step)).isEqualTo(expected);
    }

    @Property(seed = "7", tries = 300)
    void aFramedBlockIsReadBackAsItWasWritten(@ForAll("written") String text) throws IOException {
        for (String content : frame(text, 100)) {
            Block block = block(content);

            assertThat(Block.parse(block.serialize())).isEqualTo(block);
        }
    }

    @Property(seed = "7", tries = 1000)
    void aChangedByteIsMalformedOrReadsAsABlock(@ForAll @IntRange(max = 200) int at, @ForAll byte value) {
        byte[] wire = block("data:x\n").serialize();
        wire[at % wire.length] = value;
        try {
            Block read = Block.parse(wire);
            assertThat(Block.parse(read.serialize())).isEqualTo(read);
        } catch (MalformedException e) {
            assertThat(e).hasMessageContaining("block");
        }
    }

    @Test
    void aBlockEndsInABlankLine() {
        String whole = new String(block("data:x\n").serialize(), UTF_8);
        for (String wire : List.of("\n", whole.strip() + "\nx", whole.strip() + "x\n")) {
            assertThatThrownBy(() -> Block.parse(wire.getBytes(UTF_8))).hasMessageContaining("blank line");
        }
    }

    @Test
    void aByteOrderMarkIsDropped() throws IOException {
        assertThat(frame("\uFEFFdata:x\n\n", 1)).containsExactly("data:x\n");
    }

    @Test
    void anEventIsBounded() {
        assertThatThrownBy(() -> frame("data:x\n".repeat(200), 50)).hasMessageContaining("sporf.max-body-size");
    }

    private static Block block(String content) {
        return new Block(Bytes.of(content.getBytes(UTF_8)), 17, 1798188198, KEY, 1093, Bytes.of(new byte[6]), false);
    }

    private static List<String> frame(String text, int step) throws IOException {
        Framer framer = new Framer(1000);
        byte[] bytes = text.getBytes(UTF_8);
        List<String> contents = new ArrayList<>();
        for (int i = 0; i < bytes.length; i += step) {
            for (Bytes content : framer.feed(bytes, i, Math.min(step, bytes.length - i))) {
                contents.add(new String(content.toArray(), UTF_8));
            }
        }
        return contents;
    }
}
