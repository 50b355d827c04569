package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ordinary forms and uploads. */
@EveryStack
class UploadsIT extends StackTest {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String MULTIPART = "multipart/form-data; boundary=edge";

    private record Post(String method, String route, String type, String body) {
        HttpRequest.Builder on(HttpRequest.Builder request) {
            return request.header("Content-Type", type).method(method, HttpRequest.BodyPublishers.ofString(body));
        }

        String digest() {
            return Protocol.digestField(Sha256.of(body.getBytes(UTF_8)));
        }

        @Override
        public String toString() {
            return method + " " + route + " of " + body.length();
        }
    }

    private Twins twins;

    static List<Post> posts() {
        return List.of(
                new Post("POST", "/form?a=0", FORM, "a=1+2&a=%C3%BC%26&b="),
                new Post("PUT", "/form?a=0", FORM, "a=1&b=%C3%BC"),
                new Post("POST", "/form?a=%C3%BC", MULTIPART, upload(10)),
                new Post("POST", "/upload", MULTIPART, upload(0)),
                new Post("POST", "/upload", MULTIPART, upload(900_000)),
                new Post("POST", "/echo", "application/octet-stream", "0123456789".repeat(40_000)));
    }

    @BeforeEach
    void findTwins() {
        twins = new Twins(app());
    }

    @ParameterizedTest
    @MethodSource("posts")
    void isTheSameAsUnsigned(Post post) throws Exception {
        VerifiedResponse response = twins.agree(post.route(), post::on);

        assertThat(response.status()).isEqualTo(200);
        assertThat(response.requestFields()).containsEntry("content-digest", post.digest());
    }

    @ParameterizedTest
    @MethodSource("posts")
    void aWrongDigestIsRefusedBeforeTheController(Post post) throws Exception {
        String before = text(app().sealed(twins.signed("/acted")));
        var response = app().raw(withWrongDigest(post.on(twins.signed(post.route()))));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).asString().contains("Content-Digest does not match");
        assertThat(Twins.isSigned(response)).isTrue();
        assertThat(text(app().sealed(twins.signed("/acted")))).isEqualTo(before);
    }

    @ParameterizedTest
    @MethodSource("posts")
    void anUnsignedRoutePaysNoHeedToADigest(Post post) throws Exception {
        var without = app().raw(post.on(twins.plain(post.route())));
        var with = app().raw(withWrongDigest(post.on(twins.plain(post.route()))));

        assertThat(with.statusCode()).isEqualTo(200);
        assertThat(with.body()).isEqualTo(without.body());
    }

    @Test
    void bootsUploadLimitStillHolds() throws Exception {
        Post tooLarge = new Post("POST", "/upload", MULTIPART, upload((1 << 20) + 1));

        assertThat(app().raw(tooLarge.on(twins.signed("/upload")).header("Content-Digest", tooLarge.digest()))
                        .statusCode())
                .isEqualTo(413);
    }

    @Test
    void anErrorPageOutlivesAnUploadThatWasNeverParsed() throws Exception {
        Post upload = new Post("POST", "/secure/notes", MULTIPART, upload(900_000));
        VerifiedResponse response = app().sealed(upload.on(app().request(upload.route()))
                .header("X-CSRF-TOKEN", "wrong")
                .header("X-Requested-With", "XMLHttpRequest"));

        assertThat(response.status()).isEqualTo(403);
        assertThat(text(response)).contains("Forbidden");
    }

    private static HttpRequest.Builder withWrongDigest(HttpRequest.Builder request) {
        return request.header("Content-Digest", Protocol.digestField(Sha256.of()));
    }

    private static String upload(int size) {
        return String.join(
                "\r\n",
                "--edge",
                "Content-Disposition: form-data; name=\"note\"",
                "",
                "Grüße",
                "--edge",
                "Content-Disposition: form-data; name=\"file\"; filename=\"bücher.txt\"",
                "Content-Type: text/plain",
                "",
                "x".repeat(size),
                "--edge--",
                "");
    }
}
