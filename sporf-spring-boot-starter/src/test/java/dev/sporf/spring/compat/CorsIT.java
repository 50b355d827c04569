package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;

/** A page on another origin, under CORS rules that know nothing of Sporf. */
@EveryStack
class CorsIT extends StackTest {
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

    @Test
    void anAllowedOriginMaySendOurFieldsButNoOthers() throws Exception {
        HttpHeaders allowed = preflight("http://localhost:1", "content-digest,content-type,sporf-nonce");
        assertThat(allowed.firstValue(ALLOW_ORIGIN)).hasValue("http://localhost:1");
        assertThat(String.join(",", allowed.allValues("Access-Control-Allow-Headers")))
                .contains("content-digest", "content-type", "sporf-nonce");

        assertThat(preflight("http://localhost:1", "sporf-nonce").firstValue(ALLOW_ORIGIN))
                .isPresent();
        assertThat(preflight("http://localhost:1", "sporf-nonce,x-other").firstValue(ALLOW_ORIGIN))
                .isEmpty();
        assertThat(preflight("https://stranger.example", "sporf-nonce").firstValue(ALLOW_ORIGIN))
                .isEmpty();
    }

    @Test
    void anOriginThatMayReadAResponseMayReadItsFieldsAndProofs() throws Exception {
        String origin = "http://localhost:2";
        HttpHeaders signed = app().raw(app().request("/cors/annotated")
                        .header("Origin", origin)
                        .POST(HttpRequest.BodyPublishers.ofString("a")))
                .headers();
        String seal = signed.firstValue("X-Attest-URL").orElseThrow();

        assertThat(signed.firstValue("Access-Control-Expose-Headers").orElseThrow())
                .contains("Signature-Input", "Unencoded-Digest", "X-Attest-URL", "Sporf-Subject");
        assertThat(get(seal, origin).allValues(ALLOW_ORIGIN)).containsExactly(origin);
        assertThat(get(seal, origin).allValues("Vary").toString()).containsIgnoringCase("origin");
        assertThat(get(seal, "https://stranger.example").allValues(ALLOW_ORIGIN))
                .isEmpty();
    }

    @Test
    void aDeclaredOriginMayReadProofsFromTheStart() throws Exception {
        assertThat(get("/sporf/v1/identity", "https://mapped.example").allValues(ALLOW_ORIGIN))
                .containsExactly("https://mapped.example");
    }

    private HttpHeaders get(String target, String origin) throws Exception {
        return app().raw(app().request(target).header("Origin", origin)).headers();
    }

    private HttpHeaders preflight(String origin, String fields) throws Exception {
        HttpRequest.Builder request = app().request("/cors/annotated")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                .headers(
                        "Origin",
                        origin,
                        "Access-Control-Request-Method",
                        "POST",
                        "Access-Control-Request-Headers",
                        fields);
        return app().raw(request).headers();
    }
}
