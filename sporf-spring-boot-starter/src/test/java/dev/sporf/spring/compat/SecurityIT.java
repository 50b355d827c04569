package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import java.net.CookieManager;
import java.net.HttpCookie;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Spring Security with sessions and CSRF. */
@EveryStack
class SecurityIT extends StackTest {
    private final CookieManager cookies = new CookieManager();
    private SporfClient browser;

    @BeforeEach
    void openBrowser() throws Exception {
        browser = SporfClient.builder(app().policy())
                .httpClient(HttpClient.newBuilder().cookieHandler(cookies).build())
                .anySubject(true)
                .build();
    }

    @Test
    void aLoginAndWhatFollowsAreSignedForTheUser() throws Exception {
        VerifiedResponse login = logIn("zoë");
        assertThat(login.status()).isEqualTo(302);
        assertThat(login.subject()).hasValue("zoë");

        for (String target : List.of("/account/name", "/account/later")) {
            assertThat(browser.send(app().request(target).build(), "zoë")
                            .awaitSeal()
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void anotherUsersCookieIsNoticed() throws Exception {
        logIn("bob");

        assertThatThrownBy(() -> browser.send(app().request("/account/name").build(), "zoë"))
                .isInstanceOfSatisfying(
                        RejectedException.class, e -> assertThat(e.reason()).isEqualTo(Reason.WRONG_SUBJECT));
    }

    @Test
    void aCsrfTokenInTheFormIsReadBeforeTheRouteIsKnownToBeSigned() throws Exception {
        logIn("bob");
        String form = "greeting=hello+&_csrf=" + token();
        assertThat(post("/account/name", form).body()).asString().isEqualTo("hello bob");

        HttpRequest.Builder altered = formRequest("/account/name", form)
                .header("Cookie", sessionCookie())
                .header("Content-Digest", Protocol.digestField(Sha256.of()));
        assertThat(app().raw(altered).statusCode()).isEqualTo(400);
    }

    @Test
    void its401And403AreSignedUnderSporfPaths() throws Exception {
        VerifiedResponse anonymous =
                app().sealed(app().request("/secure/notes").header("X-Requested-With", "XMLHttpRequest"));
        assertThat(anonymous.status()).isEqualTo(401);
        assertThat(anonymous.subject()).isEmpty();

        logIn("bob");
        for (VerifiedResponse refused :
                List.of(post("/secure/notes", "text=no+token"), post("/secure/admin", "text=a&_csrf=" + token()))) {
            assertThat(refused.status()).isEqualTo(403);
            assertThat(refused.subject()).hasValue("bob");
        }
    }

    @Test
    void itsOwnHeadersStay() throws Exception {
        logIn("bob");
        var signed = app().raw(app().request("/account/name").header("Cookie", sessionCookie()))
                .headers();
        var unsigned = app().raw(app().request("/account/watch").header("Cookie", sessionCookie()))
                .headers();

        assertThat(signed.firstValue("Sporf-Subject")).hasValue("bob");
        for (String name : List.of("X-Frame-Options", "X-Content-Type-Options", "Cache-Control", "Pragma")) {
            assertThat(signed.allValues(name)).isNotEmpty().isEqualTo(unsigned.allValues(name));
        }
    }

    @Test
    void proofsNeitherMeetTheLoginPageNorKeepASessionAlive() throws Exception {
        logIn("bob");
        String session = new String(
                app().raw(app().request("/account/watch").header("Cookie", sessionCookie()))
                        .body(),
                UTF_8);
        long loggedIn = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > loggedIn + 50);

        requestThrice("/sporf/v1/identity");
        assertThat(lastAccessed(session)).isLessThan(loggedIn + 50);
        requestThrice("/account/name");
        assertThat(lastAccessed(session)).as("an ordinary request does").isGreaterThan(loggedIn + 50);
    }

    // Containers differ on which request "last accessed" means.
    private void requestThrice(String target) throws Exception {
        for (int i = 0; i < 3; i++) {
            var response = app().raw(app().request(target).header("Cookie", sessionCookie()));
            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(response.headers().firstValue("Set-Cookie")).isEmpty();
        }
    }

    private long lastAccessed(String session) throws Exception {
        return Long.parseLong(new String(
                app().raw(app().request("/sessions/" + session + "/last-accessed"))
                        .body(),
                UTF_8));
    }

    private VerifiedResponse logIn(String user) throws Exception {
        return post(
                "/secure/login", "username=" + URLEncoder.encode(user, UTF_8) + "&password=secret&_csrf=" + token());
    }

    private String token() throws Exception {
        return new String(browser.send(app().request("/secure/csrf").build()).body(), UTF_8);
    }

    private VerifiedResponse post(String target, String form) throws Exception {
        return browser.send(formRequest(target, form).build()).awaitSeal();
    }

    private HttpRequest.Builder formRequest(String target, String form) {
        return app().request(target)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form));
    }

    private String sessionCookie() {
        HttpCookie cookie = cookies.getCookieStore().getCookies().get(0);
        return cookie.getName() + "=" + cookie.getValue();
    }
}
