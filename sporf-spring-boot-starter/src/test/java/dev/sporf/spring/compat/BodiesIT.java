package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayInputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Odd request bodies. Whatever a container makes of one, it makes of it on a signed route too. */
@EveryStack
class BodiesIT extends StackTest {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String UPLOAD = "multipart/form-data; boundary=edge";
    private static final String BYTES = "application/octet-stream";
    private static final String LARGE =
            IntStream.range(0, 70_000).mapToObj(Integer::toString).collect(Collectors.joining());

    private static final Post BATCH =
            new Post("a batch", "/ignored", "multipart/mixed; boundary=edge", parts(2, "application/http"));

    /** Its body has one character for each byte. */
    private record Post(String name, String route, String type, String body, String early) {
        Post(String name, String route, String type, String body) {
            this(name, route, type, body, "none");
        }

        HttpRequest.Builder on(HttpRequest.Builder request) {
            return request.setHeader("Content-Type", type)
                    .setHeader("X-Early", early)
                    .setHeader("Content-Digest", Protocol.digestField(Sha256.of(bytes())))
                    .POST(BodyPublishers.ofByteArray(bytes()));
        }

        HttpRequest.Builder chunkedOn(HttpRequest.Builder request) {
            return on(request).POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes())));
        }

        byte[] bytes() {
            return body.getBytes(ISO_8859_1);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Post> readable() {
        return List.of(
                new Post("a form in Latin-1", "/parameters", FORM + "; charset=iso-8859-1", "a=%C3%A9"),
                new Post("a part in Latin-1", "/parameters", UPLOAD, parts(1, "text/plain; charset=iso-8859-1")),
                new Post("an epilogue", "/parts", UPLOAD, parts(2, "text/plain") + LARGE),
                new Post("a form that is read as a stream", "/stream", FORM, "b=%41&a"),
                new Post("a reader", "/reader", "text/plain; charset=iso-8859-1", "caf\u00e9\n" + LARGE),
                new Post("a listener", "/listener", BYTES, LARGE),
                new Post("a listener and no body", "/listener", BYTES, ""),
                new Post("a body that nobody reads", "/ignored", BYTES, "1"),
                new Post("a form that an earlier filter reads", "/parameters", FORM, "a=1&b=2", "parameter"),
                new Post("an upload that an earlier filter reads", "/parts", UPLOAD, parts(2, "a/b"), "parameter"),
                new Post("a stream that an earlier filter begins", "/stream", BYTES, LARGE, "byte"));
    }

    /** Tomcat takes the small frames into which the JDK cuts a large body for an attack. */
    static List<Post> small() {
        return readable().stream().filter(post -> post.body().length() < 1000).toList();
    }

    static List<Post> refusedBySome() {
        return List.of(
                BATCH,
                new Post("related parts", "/ignored", "multipart/related; boundary=edge", parts(2, "text/xml")),
                new Post("a byte of Latin-1", "/parameters", FORM + "; charset=iso-8859-1", "a=%E9"),
                new Post("bytes that are not UTF-8", "/parameters", FORM + "; charset=utf-8", "a=%E9&b=\u00ff"),
                new Post("a broken escape", "/parameters", FORM, "a=%zz&b=1"),
                new Post("an unknown charset", "/parameters", FORM + "; charset=nothing", "a=1"),
                new Post("20,000 fields", "/parameters", FORM, fields(20_000)),
                new Post("200 parts", "/parts", UPLOAD, parts(200, "text/plain")),
                new Post("2,000 parts", "/parts", UPLOAD, parts(2000, "text/plain")),
                new Post("an upload without an end", "/parts", UPLOAD, "--edge\r\n"),
                new Post("an upload without a boundary", "/parts", "multipart/form-data", "1"));
    }

    @ParameterizedTest
    @MethodSource("readable")
    void isReadAsOnTheTwin(Post post) throws Exception {
        Twins twins = new Twins(app());
        for (String route : List.of("/body" + post.route(), "/listed/body" + post.route())) {
            twins.agree(route, post::on);
            twins.agree(route, post::chunkedOn);
        }
    }

    @ParameterizedTest
    @MethodSource("small")
    void isReadAsOnTheTwinOverHttp2(Post post) throws Exception {
        HttpClient client = HttpClient.newHttpClient();
        Twins twins = new Twins(app());
        HttpRequest upgrade = twins.plain("/body/parameters")
                .version(HttpClient.Version.HTTP_2)
                .build();
        assertThat(client.send(upgrade, HttpResponse.BodyHandlers.discarding()).version())
                .isEqualTo(HttpClient.Version.HTTP_2);

        String route = "/listed/body" + post.route();
        HttpResponse<byte[]> signed = client.send(
                post.on(twins.signed(route)).version(HttpClient.Version.HTTP_2).build(),
                HttpResponse.BodyHandlers.ofByteArray());
        assertThat(signed.statusCode()).isEqualTo(200);
        assertThat(signed.body())
                .isEqualTo(app().raw(post.on(twins.plain(route))).body());
        assertThat(Twins.isSigned(signed)).isTrue();
    }

    @Test
    void tomcatTakesABatch() throws Exception {
        assertThat(app().raw(BATCH.on(new Twins(app()).signed("/body/ignored"))).statusCode())
                .isEqualTo(stack.isJetty() ? 400 : 200);
    }

    @ParameterizedTest
    @MethodSource("refusedBySome")
    void theContainersOwnRulesAndLimitsHold(Post post) throws Exception {
        Twins twins = new Twins(app());
        int status = twins.agree("/listed/body" + post.route(), post::on).status();

        // An upload is parsed before its handler is chosen, so under the annotation its refusal is not signed.
        assertThat(app().raw(post.on(twins.signed("/body" + post.route()))).statusCode())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @MethodSource("readable")
    void aWrongDigestIsStillA400(Post post) throws Exception {
        HttpResponse<byte[]> response = app().raw(post.on(new Twins(app()).signed("/listed/body" + post.route()))
                .setHeader("Content-Digest", Protocol.digestField(Sha256.of(new byte[1]))));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).asString().contains("Content-Digest does not match");
    }

    @Test
    void aFormThatAHopAddsIsRefusedThoughAnEarlierFilterHasReadIt() throws Exception {
        HttpRequest.Builder request = new Twins(app())
                .signed("/body/parameters")
                .headers("Content-Type", FORM, "X-Early", "parameter", "Sporf-Nonce", "0123456789abcdef")
                .POST(BodyPublishers.ofString("a=1"));

        assertThat(app().raw(request).statusCode()).isEqualTo(400);
    }

    @Test
    void whereTheContainerHasNoLimitOnlyWhatIsReadAheadHasOne() throws Exception {
        ConsumerApp app = app(
                "sporf.max-body-size=100KB",
                "spring.servlet.multipart.max-request-size=-1",
                "spring.servlet.multipart.max-file-size=-1");
        Twins twins = new Twins(app);
        String file =
                "--edge\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n" + LARGE + "\r\n--edge--\r\n";
        Post upload = new Post("", "/parts", UPLOAD, file);

        assertThat(twins.agree("/body/parts", upload::on).status()).isEqualTo(200);
        assertThat(app.raw(upload.chunkedOn(twins.signed("/listed/body/parts"))).statusCode())
                .isEqualTo(413);
    }

    private static String fields(int count) {
        return IntStream.range(0, count).mapToObj(i -> i + "=").collect(Collectors.joining("&"));
    }

    private static String parts(int count, String type) {
        return IntStream.range(0, count)
                .mapToObj(i -> "--edge\r\nContent-Disposition: form-data; name=\"p" + i + "\"\r\nContent-Type: " + type
                        + "\r\n\r\n\u00e9\r\n")
                .collect(Collectors.joining("", "", "--edge--\r\n"));
    }
}
