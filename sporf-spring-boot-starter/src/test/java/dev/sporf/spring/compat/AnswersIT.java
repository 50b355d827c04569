package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing changes nothing else about an answer, however that is made. */
@EveryStack
class AnswersIT extends StackTest {
    private Twins twins;

    @BeforeEach
    void findTwins() {
        twins = new Twins(app());
    }

    @ParameterizedTest
    @CsvSource({
        "/json, 200",
        "/view, 200",
        "/flush, 200",
        "/reset, 200",
        "/length?stated=5, 200",
        "/empty?status=200, 200",
        "/empty?status=204, 204",
        "/empty?status=205, 205",
        "/empty?status=404, 404",
        "/resource, 200",
        "/include, 200",
        "/go?view=redirect:/mvc/plain/json, 302"
    })
    void isTheSameAsUnsigned(String route, int status) throws Exception {
        assertThat(twins.agree(route).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({
        "/go?view=forward:/mvc/plain/json, 200",
        "/go?view=forward:/mvc/plain/view, 200",
        "/go?view=forward:/mvc/plain/callable, 200",
        "/go?view=forward:/mvc/plain/fail/status, 410",
        "/write-and-forward?to=/mvc/plain/json, 200"
    })
    void aForwardIsTheSameAsUnsigned(String route, int status) throws Exception {
        if (stack.isBoot4() && !stack.isJetty()) {
            // Tomcat 11 ends an unsigned forward before Spring Security has added its headers.
            twins = new Twins(app(), "x-content-type-options", "x-frame-options", "x-xss-protection");
        }
        assertThat(twins.agree(route).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text/plain",
                "text/html",
                "application/json",
                "text/plain;charset=ISO-8859-1",
                "text/plain;charset=UTF-16",
                "text/plain;charset=Shift_JIS"
            })
    void aWriterKeepsItsCharset(String type) throws Exception {
        assertThat(twins.agree("/writer?type=" + type).body()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/json", "/view", "/resource", "/callable", "/fail/status"})
    void headIsTheSameAsUnsigned(String route) throws Exception {
        assertThat(twins.agree(route, AnswersIT::head).fields()).doesNotContainKey("unencoded-digest");
    }

    @Test
    void headStatesTheLengthOfTheBody() throws Exception {
        assertThat(app().raw(head(twins.signed("/resource"))).headers().firstValue("Content-Length"))
                .hasValue("10");
    }

    @Test
    void aForwardToASignedHandlerIsSignedForTheFirstUrl() throws Exception {
        assertThat(text(app().sealed(twins.plain("/go?view=forward:/mvc/signed/json"))))
                .contains("Grüße");
    }

    @Test
    void aBodyShortOfItsLengthIsNotSignedAsWhole() throws Exception {
        VerifiedResponse response = app().sealed(twins.signed("/length?stated=9"));

        assertThat(response.status()).isEqualTo(500);
        assertThat(text(response)).contains("4 bytes short of its Content-Length");
    }

    @ParameterizedTest
    @ValueSource(strings = {"method", "meta", "interface", "interface-method", "proxied"})
    void theAnnotationIsFound(String place) throws Exception {
        assertThat(text(app().sealed(app().request("/mvc/marked/" + place)))).isEqualTo("ok");
    }

    @Test
    void aMethodBesideASignedOneIsNotSigned() throws Exception {
        var response = app().raw(app().request("/mvc/marked/not"));

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(Twins.isSigned(response)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/fn/now", "/fn/later", "/%66n/now"})
    void sporfPathsSignsFunctionalRoutes(String target) throws Exception {
        assertThat(text(app().sealed(app().request(target)))).isEqualTo("ok");
    }

    private static HttpRequest.Builder head(HttpRequest.Builder request) {
        return request.method("HEAD", HttpRequest.BodyPublishers.noBody());
    }
}
