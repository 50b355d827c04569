package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clients that know nothing of Sporf keep their caching, and those that verify are answered in full. */
@EveryStack
class CachingIT extends StackTest {
    private Twins twins;

    @BeforeEach
    void findTwins() {
        twins = new Twins(app());
    }

    @ParameterizedTest
    @CsvSource({
        "/tagged, ETag, If-None-Match",
        "/shallow, ETag, If-None-Match",
        "/dated, Last-Modified, If-Modified-Since"
    })
    void onlyAClientWithoutANonceGetsA304(String route, String validator, String condition) throws Exception {
        String body = text(twins.agree(route));
        var first = app().raw(twins.signed(route)).headers();
        String value = first.firstValue(validator).orElseThrow();

        var revalidated = app().raw(twins.signed(route).header(condition, value));
        assertThat(revalidated.statusCode()).isEqualTo(304);
        assertThat(Twins.isSigned(revalidated)).isFalse();
        assertThat(revalidated.headers().allValues("Cache-Control")).isEqualTo(first.allValues("Cache-Control"));

        assertThat(text(app().sealed(twins.signed(route).header(condition, value))))
                .isEqualTo(body);
    }

    @Test
    void noCacheAnswersARequestThatHasANonce() throws Exception {
        for (HttpRequest.Builder request : List.of(
                twins.signed("/tagged"),
                twins.signed("/tagged").header("If-None-Match", "\"v1\""),
                twins.signed("/dated"))) {
            assertThat(app().raw(request).headers().allValues("Vary").toString())
                    .containsIgnoringCase("Sporf-Nonce");
        }
        var withNonce = app().raw(twins.signed("/tagged").header("Sporf-Nonce", "0123456789abcdef"));
        assertThat(withNonce.headers().allValues("Cache-Control")).containsExactly("no-store");
    }

    @Test
    void whatACdnObeysStaysUnlessThereIsANonce() throws Exception {
        String route = "/relay?Cache-Control=max-age%3D60,no-transform&CDN-Cache-Control=max-age%3D60"
                + "&Cloudflare-CDN-Cache-Control=max-age%3D60&Surrogate-Control=max-age%3D60&X-Accel-Expires=60";
        twins.agree(route);

        var fields = app().raw(twins.signed(route).header("Sporf-Nonce", "0123456789abcdef"))
                .headers();
        assertThat(fields.allValues("Cache-Control")).containsExactly("no-store, no-transform");
        assertThat(fields.allValues("Vary").toString()).containsIgnoringCase("Sporf-Nonce");
        assertThat(fields.map())
                .containsKey("content-language")
                .doesNotContainKeys(
                        "cdn-cache-control", "cloudflare-cdn-cache-control", "surrogate-control", "x-accel-expires");
    }

    @Test
    void aHandlersUnconditional304IsAClearErrorToAVerifier() throws Exception {
        assertThat(text(app().sealed(twins.signed("/empty?status=304")))).contains("must be answered in full");
    }

    @Test
    void aRangeGetsTheWholeBody() throws Exception {
        assertThat(app().raw(twins.plain("/resource").header("Range", "bytes=2-3"))
                        .statusCode())
                .isEqualTo(206);

        HttpRequest.Builder ranged = twins.signed("/resource").header("Range", "bytes=2-3");
        assertThat(app().raw(ranged).body()).asString().isEqualTo("0123456789");
        assertThat(text(app().sealed(ranged))).isEqualTo("0123456789");
    }
}
