package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.wire.Encoder;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormsTest {
    private static final String TYPE = "multipart/form-data; boundary=\"b;1\"";
    private static final MultipartConfigElement LIMITS = new MultipartConfigElement("", 400_000, -1, 0);

    @Property(seed = "7578")
    void partsComeBackAsTheyWereSent(@ForAll @Size(max = 4) List<byte[]> contents) throws IOException {
        try (Spool body = spool(multipart(contents))) {
            List<Part> parts = Multipart.parse(body, TYPE, UTF_8, LIMITS);

            assertThat(parts).hasSameSizeAs(contents);
            for (int i = 0; i < parts.size(); i++) {
                assertThat(parts.get(i).getInputStream().readAllBytes()).isEqualTo(contents.get(i));
                assertThat(parts.get(i).getName()).isEqualTo("n;" + i);
                assertThat(parts.get(i).getSubmittedFileName()).isEqualTo("é\".txt");
            }
        }
    }

    @Property(seed = "7578")
    void aTruncatedMultipartIsABadRequest(@ForAll @IntRange(min = 1, max = 90) int missing) throws IOException {
        byte[] whole = multipart(List.of("\r\r\n--b;\r\n-".getBytes(UTF_8)));
        try (Spool body = spool(Arrays.copyOf(whole, Math.max(0, whole.length - missing)))) {
            assertThatThrownBy(() -> Multipart.parse(body, TYPE, UTF_8, LIMITS))
                    .isInstanceOf(BadRequestException.class);
        }
    }

    @Test
    void aLargePartIsReadBackFromItsFileUpToTheLimit() throws IOException {
        byte[] content = new byte[400_000];
        new Random(1).nextBytes(content);
        try (Spool fits = spool(multipart(List.of(content)));
                Spool tooLarge = spool(multipart(List.of(new byte[400_001])))) {
            assertThat(Multipart.parse(fits, TYPE, UTF_8, LIMITS).get(0).getInputStream())
                    .hasBinaryContent(content);
            assertThatThrownBy(() -> Multipart.parse(tooLarge, TYPE, UTF_8, LIMITS))
                    .hasMessageContaining("exceeds the size limit");
        }
    }

    @Property(seed = "1866")
    void fieldsComeBackAsTheyWereSent(@ForAll byte[] bytes) {
        String value = new String(bytes, UTF_8);
        String encoded = URLEncoder.encode(value, UTF_8);

        assertThat(Forms.parse(("a=" + encoded + "&&b&a=2").getBytes(UTF_8), UTF_8))
                .isEqualTo(Map.of("a", List.of(value, "2"), "b", List.of("")));
    }

    @Test
    void fieldsAreBounded() {
        assertThatThrownBy(() -> Forms.parse("a&".repeat(Forms.MAX_FIELDS).getBytes(UTF_8), UTF_8))
                .hasMessageContaining("more than");
    }

    @ParameterizedTest
    @CsvSource({
        "https://shop.example, /app, ''", "https://shop.example/app, /app, ''", "https://shop.example/eu/, /app, /eu",
        "https://shop.example/eu/app, /app, /eu", "https://shop.example/myapp, /app, /myapp",
                "https://shop.example/eu, '', /eu"
    })
    void aPublicUrlMayEndInTheContextPathOrNot(URI url, String contextPath, String prefix) {
        assertThat(PublicUrl.of(url).prefix(contextPath)).isEqualTo(prefix);
    }

    private static byte[] multipart(List<byte[]> contents) {
        Encoder body = new Encoder().raw("preamble\r\n".getBytes(UTF_8));
        for (int i = 0; i < contents.size(); i++) {
            String head =
                    "--b;1\r\nContent-Disposition: form-data; name=\"n;" + i + "\"; filename=\"é\\\".txt\"\r\n\r\n";
            body.raw(head.getBytes(UTF_8)).raw(contents.get(i)).raw("\r\n".getBytes(UTF_8));
        }
        return body.raw("--b;1--".getBytes(UTF_8)).toArray();
    }

    private static Spool spool(byte[] bytes) throws IOException {
        Spool spool = new Spool("");
        spool.append(bytes, bytes.length);
        return spool;
    }
}
