package dev.sporf.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedTextTest {
    private static final String TEXT = "{\"größe\": \"日本\"}\r\n";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsEachEncodingWithAndWithoutAMark(String name) {
        Charset charset = Charset.forName(name);

        assertThat(SavedText.decode(TEXT.getBytes(charset))).isEqualTo(TEXT);
        assertThat(SavedText.decode(("\uFEFF" + TEXT).getBytes(charset))).isEqualTo(TEXT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"6772f6df65", "fffe610062", "feff0061dc000062", "61626364006566", "0000fffe"})
    void refusesBytesThatAreNoText(String hex) {
        assertThatThrownBy(() -> SavedText.decode(HexFormat.of().parseHex(hex))).isInstanceOf(MalformedException.class);
    }

    @Test
    void aListKeepsANameThatIsNotUtf8() {
        assertThat(SavedText.toUtf8(HexFormat.of().parseHex("efbbbf61e9")))
                .asHexString()
                .isEqualTo("61E9");
        assertThat(SavedText.toUtf8(HexFormat.of().parseHex("fffe6100e900")))
                .asHexString()
                .isEqualTo("61C3A9");
    }

    @Test
    void aSearchSeesWhatWasAppendedInAnotherEncoding() {
        byte[] appendedInUtf16 = "a=1\nb\0=\0".getBytes(StandardCharsets.UTF_8);

        assertThat(SavedText.salvage(appendedInUtf16)).isEqualTo("a=1\nb=");
    }

    @Property(seed = "4", tries = 200)
    void anyBytesAreReadOrRefused(@ForAll byte[] any) {
        String salvaged = SavedText.salvage(any);
        try {
            assertThat(SavedText.decode(any).replace("\uFEFF", "")).isEqualTo(salvaged);
        } catch (MalformedException refused) {
            assertThat(salvaged).doesNotContain("\0");
        }
    }

    @Property(seed = "4", tries = 200)
    void markedTextComesBackAsItWas(@ForAll String any) {
        String text = any.replace('\0', ' ');

        assertThat(SavedText.decode(("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)))
                .isEqualTo(text);
    }
}
