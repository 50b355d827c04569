package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A redirect is spelt as its twin's is, and the client's origin is known however forwarded fields are handled. */
@EveryStack
class RedirectsIT extends StackTest {
    private static final String NATIVE = "server.forward-headers-strategy=native";
    private static final List<String> LOCATIONS = List.of(
            "/done",
            "?page=2",
            "",
            "#top",
            "json",
            "../a/./b?c=/../d",
            "/a%20b?c",
            "//other.example/a",
            "https://other.example/a/../b");

    @Test
    void byDefault() throws Exception {
        assertTwinsAgree(app(), request -> request);
    }

    @Test
    void withTomcatSetTheOtherWay() throws Exception {
        assertTwinsAgree(behindSpringsFilter(), request -> request);
    }

    @Test
    void throughSpringsFilter() throws Exception {
        assertTwinsAgree(behindSpringsFilter(), request -> request.header("X-Forwarded-For", "192.0.2.1"));
    }

    @Test
    void throughAnEarlierFiltersWrapper() throws Exception {
        assertThat(new Twins(app()).agree("/see-other?to=json").status()).isEqualTo(303);
    }

    @Test
    void aLocationAboveTheRootIsRefusedOrNotAsItsTwinIs() throws Exception {
        String route = "/send-redirect?to=../../../../a";
        new Twins(app()).agree(route);
        new Twins(behindSpringsFilter()).agree(route);
    }

    @Test
    void aForgedPrefixDoesNotCompleteALocation() throws Exception {
        var request = new Twins(behindSpringsFilter()).signed("/send-redirect?to=json");

        assertThat(behindSpringsFilter()
                        .sealed(request.header("X-Forwarded-Prefix", "/forged"))
                        .fields())
                .containsEntry("location", "json");
    }

    /** {@code OWN} is the host and port that the client asked. */
    @ParameterizedTest
    @CsvSource({
        "Host: OWN, X-Forwarded-Proto: https",
        "Host: OWN, X-Forwarded-Proto: http",
        "Host: OWN, Forwarded: proto=https",
        "Host: inner:8080, X-Forwarded-Host: OWN",
        "Host: 127.0.0.1:8080, X-Forwarded-Host: OWN;X-Forwarded-Proto: https",
        "Host: 127.0.0.1:8080, X-Forwarded-Port: PORT;X-Forwarded-Proto: https"
    })
    void aProxyOnAPortOfItsOwnVerifies(String host, String forwarded) throws Exception {
        for (ConsumerApp app : List.of(behindSpringsFilter(), app(NATIVE))) {
            String[] fields = (host + ";" + forwarded)
                    .replace("OWN", "127.0.0.1:PORT")
                    .replace("PORT", Integer.toString(app.port()))
                    .split(";");

            var redirect = new Wire(app, "GET", "/mvc/signed/send-redirect?to=/done", fields).sealed(app);

            assertThat(app.url("/").resolve(redirect.fields().get("location")))
                    .hasPort(app.port())
                    .hasPath("/done");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Forwarded-Host: shop.example", "X-Forwarded-Port: 443"})
    void aProxyOnTheDefaultPortIsNotGivenTheBackEnds(String forwarded) throws Exception {
        for (ConsumerApp app : List.of(behindSpringsFilter(), app(NATIVE))) {
            String[] fields = {"Host: shop.example:8080", "X-Forwarded-Proto: https", forwarded};

            // It would be left relative, were another origin signed.
            Wire redirect = new Wire(app, "GET", "/mvc/signed/send-redirect?to=/done", fields);
            assertThat(redirect.field("location"))
                    .isEqualTo(new Wire(app, "GET", "/mvc/plain/send-redirect?to=/done", fields).field("location"));
        }
    }

    private ConsumerApp behindSpringsFilter() {
        return app(
                "server.forward-headers-strategy=framework",
                "server.request.header.forwarded.use-prefix=true",
                "server.tomcat.use-relative-redirects=" + !stack.isBoot4());
    }

    private void assertTwinsAgree(ConsumerApp app, UnaryOperator<HttpRequest.Builder> customizer) throws Exception {
        for (String location : LOCATIONS) {
            String route = "/deep/a%20b/send-redirect?to=" + URLEncoder.encode(location, UTF_8);
            assertThat(new Twins(app).agree(route, customizer).status()).isIn(302, 303);
        }
        // Tomcat 11 ends an unsigned forward before Spring Security has added its headers.
        new Twins(app, "x-content-type-options", "x-frame-options", "x-xss-protection")
                .agree("/go?view=forward:/mvc/plain/deep/er/send-redirect&to=json", customizer);
    }
}
