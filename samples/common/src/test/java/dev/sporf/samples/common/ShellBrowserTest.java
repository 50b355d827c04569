package dev.sporf.samples.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.WindowType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** What the shared page code says and does when things go wrong, in the least application that uses it. */
@Tag("slow")
class ShellBrowserTest {
    private static final String UNKNOWN_CODE = "The server runs code that the policy does not allow.";
    private static final String UNREACHABLE = "The server cannot be reached.";
    private static final List<String> NOTES = new CopyOnWriteArrayList<>();

    private static RunningSample sample;
    private static Visitor alice;

    @EnableAutoConfiguration
    @Import(SampleBase.class)
    @RestController
    static class Notes {
        record Note(String text) {}

        @GetMapping("/api/notes")
        List<String> all() {
            return NOTES;
        }

        @PostMapping("/api/notes")
        void add(@RequestBody Note note) {
            NOTES.add(note.text());
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) {
        alice = new Visitor();
        sample = RunningSample.start(
                Notes.class,
                directory,
                "--spring.application.name=notes",
                "--spring.profiles.active=demo",
                "--spring.web.resources.static-locations=classpath:/notes/,classpath:/static/");
    }

    @AfterAll
    static void stop() {
        try (Visitor visitor = alice;
                RunningSample server = sample) {
            alice = null;
        }
    }

    @BeforeEach
    void reset() {
        NOTES.clear();
        flip("allow");
    }

    @Test
    void nothingIsSentWhileUnknownCodeRunsAndThePageRecoversOnceThatIsAllowed() {
        enter(sample.url());
        flip("load");
        alice.sees("#notices", "Rejected. " + UNKNOWN_CODE);
        assertThat(send("Refused")).isEqualTo("unsent: " + UNKNOWN_CODE);
        assertThat(NOTES).isEmpty();
        assertThat(alice.texts(".notice")).hasSize(1);

        flip("allow");
        alice.seesNo(".notice");
        assertThat(send("Taken")).isEqualTo("sealed");
        alice.sees("#notes", "Taken");
    }

    @Test
    void signingOutOfARejectedServerEndsTheSessionAndThePageThenSaysWhereTheSwitchIs() throws IOException {
        enter(sample.url());
        String session = session();
        flip("load");
        alice.sees("#notices", UNKNOWN_CODE);

        alice.press("Sign out");
        alice.sees("#shut", "press Demo at the top");
        alice.sees("#notices", UNKNOWN_CODE);
        alice.screenshot("shut");
        assertThat(statusIn(session)).isEqualTo(401);

        flip("allow");
        alice.find("#sign-in");
        alice.seesNo("#shut, .notice");
    }

    @Test
    void aSignOutClosesTheOtherTabAtOnceAndIsRepeatedUntilTheServerHasIt() {
        try (TamperingServer hop = new TamperingServer(sample)) {
            enter(hop.url());
            String session = session();
            String other = alice.driver().getWindowHandle();
            alice.driver().switchTo().newWindow(WindowType.WINDOW).get(hop.url().toString());
            alice.find("#app");

            hop.change("api/session", reply -> reply.status = 502);
            alice.press("Sign out");
            alice.sees("#notices", "You are signed out here, but not yet on the server.");
            alice.driver().close();
            alice.driver().switchTo().window(other);
            alice.sees("#notices", "You are signed out here");
            NOTES.add("Private");
            long asked = count(hop, "/api/session");
            await().until(() -> count(hop, "/api/session") > asked);
            assertThat(alice.texts("#app")).isEmpty();
            assertThat(alice.driver().getPageSource()).doesNotContain("Private");
            assertThat(statusIn(session)).isEqualTo(200);

            hop.behave();
            alice.driver().navigate().refresh();
            alice.find("#sign-in");
            assertThat(statusIn(session)).isEqualTo(401);
        }
    }

    @Test
    void aNormalStopIsNoAlarm() {
        enter(sample.url());
        alice.run("""
                window.said = '';
                const notices = document.getElementById('notices');
                new MutationObserver(() => (said += notices.textContent)).observe(notices, { childList: true });""");

        sample.close();
        alice.sees("#notices", UNREACHABLE);
        sample.restart();

        alice.sees("#sign-in", "Your session has ended.");
        alice.seesNo(".notice");
        assertThat((String) alice.run("return said")).contains(UNREACHABLE).doesNotContain("Rejected");
    }

    @Test
    void aSilentServerMeetsTheDeadlineAndNobodyIsShownOnlineUntilItAnswers() {
        CompletableFuture<Void> silence = new CompletableFuture<>();
        try (TamperingServer hop = new TamperingServer(sample)) {
            enter(hop.url());
            alice.find(".live");
            hop.change("api/notes", reply -> silence.join());
            hop.change("api/status", reply -> silence.join());

            Object outcome = alice.run("""
                    const real = setTimeout;
                    window.setTimeout = (task, millis) => real(task, millis === 10_000 ? 300 : millis);
                    return send('Lost').finally(() => (window.setTimeout = real));""");

            assertThat(outcome).isEqualTo("unknown: " + UNREACHABLE);
            alice.sees("#notices", UNREACHABLE);
            alice.seesNo(".live");
            silence.complete(null);
            alice.find(".live");
            alice.seesNo(".notice");
        } finally {
            silence.complete(null);
        }
    }

    @Test
    void aHopThatStripsSignaturesOrPosesAsTheProxyIsAnAlarm() {
        try (TamperingServer hop = new TamperingServer(sample)) {
            enter(hop.url());
            hop.stripSignatures("api/notes");
            assertThat(send("Stripped")).isEqualTo("unknown: A response was not signed.");
            alice.sees("#notices", "Rejected. A response was not signed.");

            hop.change("api/notes", reply -> {
                reply.status = 409;
                reply.body = "{\"verdict\": \"refused\", \"sent\": false}".getBytes(UTF_8);
                reply.fields.set("Sporf-Verdict", "refused");
                reply.fields.set("Server-Timing", "sporf-proxy");
            });
            assertThat(send("Denied")).isEqualTo("unknown: A response was not signed.");
            assertThat(NOTES).containsExactly("Stripped", "Denied");
        }
    }

    @Test
    void theProxyIsBelievedThatItDidNotSendToAServerThatIsAway() throws Exception {
        TamperingServer hop = new TamperingServer(sample);
        try (hop;
                SampleProxy proxy = new SampleProxy(sample, hop.url())) {
            alice.arrive(proxy.url());
            alice.signIn("alice");
            hop.close();

            alice.sees("#notices", UNREACHABLE);
            assertThat(send("Kept")).isEqualTo("unsent: " + UNREACHABLE);
        }
    }

    @Test
    void theProxyIsBelievedAboutUnknownCodeThatThePageHasNotSeen() throws Exception {
        try (SampleProxy proxy = new SampleProxy(sample, sample.url())) {
            alice.arrive(proxy.url());
            alice.signIn("alice");
            alice.run("network.holding = /v1.(seals|keys)/");
            flip("load");

            alice.sees("#notices", "Rejected. " + UNKNOWN_CODE);
            assertThat((String) send("Kept")).startsWith("unsent: " + UNKNOWN_CODE + " The proxy says: ");
            assertThat(NOTES).isEmpty();
        }
    }

    private static void enter(URI page) {
        alice.arriveAs(Caller.signedIn(sample, "alice"), page);
    }

    private static Object send(String text) {
        return alice.run("return send(args[0])", text);
    }

    private static void flip(String action) {
        new Caller(sample).post("demo/" + action, Map.of());
    }

    private static String session() {
        return alice.driver().manage().getCookieNamed("notes-session").getValue();
    }

    private static int statusIn(String session) {
        Caller caller = new Caller(sample);
        return caller.send(caller.request("api/notes").header("Cookie", "notes-session=" + session))
                .status();
    }

    private static long count(TamperingServer hop, String path) {
        return hop.requests().stream().filter(each -> each.endsWith(path)).count();
    }
}
