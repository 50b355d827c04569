package dev.sporf.internal.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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
    @ValueSource(strings = {"ISO-8859-1", "UTF-32LE", "UTF-32BE", "X-UTF-32LE-BOM"})
    void refusesOtherEncodings(String name) {
        assertThatThrownBy(() -> SavedText.decode(TEXT.getBytes(Charset.forName(name))))
                .isInstanceOf(MalformedException.class);
    }

    @Property(seed = "4", tries = 200)
    void markedTextComesBackAsItWas(@ForAll String any) {
        String text = any.replace('\0', ' ');

        assertThat(SavedText.decode(("\uFEFF" + text).getBytes(StandardCharsets.UTF_16LE)))
                .isEqualTo(text);
    }
}
