package dev.sporf.spring.compat;

import static dev.sporf.spring.compat.Twins.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.VerifiedResponse;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures are signed, for the request that the client made. */
@EveryStack
class FailuresIT extends StackTest {
    private Twins twins;

    @BeforeEach
    void findTwins() {
        twins = new Twins(app());
    }

    @ParameterizedTest
    @CsvSource({
        "/fail/handled, 409",
        "/fail/status, 410",
        "/fail/send-error, 418",
        "/fail/unhandled, 500",
        "/fail/error, 500",
        "/fail/handled?after=write, 409",
        "/fail/send-error?after=write, 418",
        "/fail/unhandled?after=write, 500",
        "/fail-later/handled, 409",
        "/fail-later/unhandled, 500",
        "/empty?status=many, 400"
    })
    void isTheSameAsUnsigned(String route, int status) throws Exception {
        assertThat(twins.agree(route).status()).isEqualTo(status);
    }

    @Test
    void bootsErrorPageIsSigned() throws Exception {
        assertThat(text(twins.agree("/fail/status", request -> request.header("Accept", "text/html"))))
                .contains("Whitelabel Error Page");
    }

    /** On Tomcat the handler's type stays, and Boot's error page finds no converter for it. */
    @Test
    void anErrorPageThatFailsIsSignedToo() throws Exception {
        assertThat(app().sealed(twins.signed("/fail/unhandled?after=csv")).status())
                .isEqualTo(500);
    }

    @ParameterizedTest
    @CsvSource({"POST", "PUT", "DELETE"})
    void anErrorPageIsSignedForTheMethodThatWasUsed(String method) throws Exception {
        assertThat(twins.agree("/fail/status", request -> json(request, method, "{}"))
                        .status())
                .isEqualTo(410);
    }

    @ParameterizedTest
    @CsvSource({"{\"name\":\"ann\"}, 200", "{\"name\":\"\"}, 400", "{, 400"})
    void validationIsTheSameAsUnsigned(String body, int status) throws Exception {
        assertThat(twins.agree("/validated", request -> json(request, "POST", body))
                        .status())
                .isEqualTo(status);
    }

    /** Unsigned, these begin as a 200 that cannot be taken back. */
    @ParameterizedTest
    @CsvSource({
        "/fail/handled?after=flush, 409",
        "/fail/status?after=flush, 410",
        "/fail/unhandled?after=flush, 500",
        "/broken-download, 502"
    })
    void aFailureAfterAFlushReplacesTheAnswer(String route, int status) throws Exception {
        VerifiedResponse response = app().sealed(twins.signed(route));

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.fields().get("content-type")).contains("json");
        assertThat(text(response)).doesNotContain("partial");
    }

    @Test
    void whatIsAnsweredBeforeAHandlerIsChosenNeedsSporfPaths() throws Exception {
        var wrongMethod = app().raw(twins.signed("/json").DELETE());
        assertThat(wrongMethod.statusCode()).isEqualTo(405);
        assertThat(Twins.isSigned(wrongMethod)).isFalse();

        assertThat(app().sealed(app().request("/fn/listed/lines/opened").DELETE())
                        .status())
                .isEqualTo(405);
        assertThat(app().sealed(app().request("/fn/nothing")).status()).isEqualTo(404);
    }

    private static HttpRequest.Builder json(HttpRequest.Builder request, String method, String body) {
        return request.header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
    }
}
