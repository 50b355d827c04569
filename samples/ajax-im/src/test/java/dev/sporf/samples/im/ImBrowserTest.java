package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import dev.sporf.samples.common.SampleProxy;
import dev.sporf.samples.common.TamperingServer;
import dev.sporf.samples.common.Visitor;
import dev.sporf.testing.Swtpm;
import dev.sporf.verifier.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Two people in two Chromiums, on one server with the demo profile. */
@Tag("slow")
class ImBrowserTest {
    private static final String SEALED = ".message[data-sporf=sealed]";
    private static final String PROVISIONAL = ".message[data-sporf=provisional]";

    private static RunningSample sample;
    private static Visitor alice;
    private static Visitor bob;

    @BeforeAll
    static void start(@TempDir Path directory) {
        alice = new Visitor();
        bob = new Visitor();
        sample = RunningSample.start(ImApplication.class, directory, "--spring.profiles.active=demo");
    }

    @AfterAll
    static void stop() throws Exception {
        try (Visitor first = alice;
                Visitor second = bob;
                RunningSample server = sample) {
            alice = null;
        }
    }

    @BeforeEach
    void openTheConversation() {
        Caller panel = new Caller(sample);
        panel.post("demo/allow", Map.of());
        panel.post("demo/slow?on=false", Map.of());
        sample.bean(JdbcClient.class).sql("delete from message").update();
        sample.bean(JdbcClient.class).sql("delete from room_message").update();
        join(alice, "alice", "bob");
        join(bob, "bob", "alice");
    }

    @Test
    void aMessageShowsAtOnceAndItsReplyWaitsForTheSeal() throws IOException {
        say(alice, "Are we still on for Friday?");
        bob.sees(SEALED, "Friday");
        say(bob, "Yes. I booked the table for seven.");
        alice.sees(SEALED, "seven");
        say(alice, "Lovely. Where do I send my half of the deposit?");
        alice.sees(SEALED, "deposit");
        Caller carol = Caller.signedIn(sample, "carol");
        carol.post("api/messages", Map.of("to", "alice", "token", UUID.randomUUID(), "text", "Hello"));
        alice.sees("a[href='#carol'][data-sporf=sealed] .count", "1");

        queueAReply("To account 0000 1234, please.", "Sending it now.");
        alice.screenshot("provisional");
        assertThat(stored()).doesNotContain("Sending it now.");

        alice.restoreNetwork();
        bob.sees(SEALED, "Sending it now.");
        alice.sees(SEALED, "Sending it now.");
        alice.seesNo(".unsent");
        alice.screenshot("sealed");

        alice.click(SEALED + " .badge");
        alice.sees("#proof .summary", "Sealed");
        assertThat(alice.texts("#proof dt"))
                .containsExactly("Release", "Machine", "Root", "Attested time", "Measurements", "Made for");
        alice.sees("#proof", "proves nothing about hardware");
        alice.sees("#proof", "pieces of code");
        alice.screenshot("proof");
    }

    @Test
    void unknownCodeFailsTheSealSoTheReplyIsKeptUntilThatCodeIsAllowed() throws IOException {
        queueAReply("Send it to another account.", "Which one?");

        bob.flip("#demo-code");
        awaitAQuoteOfTheNewCode();
        alice.restoreNetwork();

        alice.sees(".message[data-sporf=rejected]", "another account");
        alice.sees(".failed", "Not sent. The server runs code that the policy does not allow.");
        alice.sees(".failed", "Which one?");
        alice.screenshot("rejected");
        alice.click(".message[data-sporf=rejected] .badge");
        alice.sees("#proof", "demo/plugin-");
        alice.screenshot("proof-rejected");
        alice.click("#proof > header button");
        alice.press("Check again");
        alice.sees("#notices", "still cannot be verified");
        assertThat(stored()).doesNotContain("Which one?");

        bob.flip("#demo-code");
        alice.press("Check again");
        alice.sees(SEALED, "another account");
        alice.press("Send again");
        bob.sees(SEALED, "Which one?");
    }

    @Test
    void anAlteredResponseIsRejectedForThatVisitorAloneAndFetchedAgain() {
        alice.flip("#demo-alter");
        say(bob, "Unchanged");

        alice.sees("#notices", "A response was altered on its way.");
        alice.sees(SEALED, "Unchanged");
        bob.sees(SEALED, "Unchanged");
        assertThat(bob.texts(".notice")).isEmpty();
    }

    @Test
    void aSlowTpmDelaysTheSeal() throws IOException {
        alice.click("#open-demo");
        alice.click("#demo-slow");
        alice.seesNo("#demo[aria-busy]");

        // The second response follows a seal, so its whole quote lies ahead of it.
        Object millis = alice.run("""
                const { api } = await import('./common/api.js');
                await (await api('status')).proof.sealed;
                const before = performance.now();
                await (await api('status')).proof.sealed;
                return performance.now() - before;""");

        assertThat(((Number) millis).doubleValue()).isGreaterThanOrEqualTo(900);
        alice.press("Make a request");
        alice.sees("#demo-outcome", "Sealed");
        alice.screenshot("demo");
    }

    @Test
    void aSwappedCookieShowsNothingOfTheOtherUser() {
        Caller carol = Caller.signedIn(sample, "carol");
        alice.type("#text", "Half a thought");
        alice.swapCookie(carol.session());

        Caller.signedIn(sample, "bob")
                .post("api/messages", Map.of("to", "carol", "token", UUID.randomUUID(), "text", "For carol only"));
        say(bob, "Still there?");

        alice.sees("#sign-in", "made for carol, not for you");
        assertThat(alice.driver().getPageSource()).doesNotContain("For carol only");
        alice.signIn("alice");
        alice.sees(SEALED, "Still there?");
        assertThat(alice.find("#text").getDomProperty("value")).isEqualTo("Half a thought");
    }

    @Test
    void textOutlivesANetworkFailureAndAReload() {
        alice.failRequests("POST .*/api/messages");
        say(alice, "First");
        alice.sees(".failed", "The server cannot be reached.");
        alice.type("#text", "Second");

        alice.driver().navigate().refresh();

        alice.sees(".failed", "First");
        alice.press("Edit");
        alice.press("Sign out");
        alice.driver().switchTo().alert().dismiss();
        assertThat(alice.find("#text").getDomProperty("value")).isEqualTo("Second\nFirst");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aRestartKeepsTheHistoryAndHandsBackAReplyWhoseProofItLost() {
        queueAReply("Before the restart", "Too late");
        enterTheRoom(bob);

        sample.restart();
        alice.restoreNetwork();

        alice.sees("#sign-in", "Your session has ended.");
        alice.signIn("alice");
        alice.sees(".failed", "Not sent. The proof did not arrive in time");
        assertThat(stored()).containsExactly("Before the restart");
        alice.press("Check again");
        alice.sees(SEALED, "Before the restart");
        alice.press("Send again");
        sayInTheRoom(Caller.signedIn(sample, "carol"), "While bob was away");
        bob.signIn("bob");
        bob.sees(SEALED, "While bob was away");
        bob.sees("#room-status", "Live");
        bob.click("a[href='#alice']");
        bob.sees(SEALED, "Too late");
    }

    @Test
    void textStaysTextAndTooMuchOfItIsKept() {
        String markup = "<img src=x onerror=alert(1)><b>bold</b> &amp;";
        say(alice, markup);
        bob.sees(SEALED, markup);
        assertThat(bob.run("return document.querySelectorAll('.text *').length"))
                .isEqualTo(0L);

        alice.run("document.getElementById('text').value = 'x'.repeat(2001)");
        alice.press("Send");
        alice.sees("#notices", "at most 2000 characters, and this one has 2001");
        assertThat(alice.find("#text").getDomProperty("value")).hasSize(2001);
    }

    @Test
    void aNewUserOnAPhoneGetsByWithTheKeyboard() throws IOException {
        bob.resize(375, 700);
        bob.press("Sign out");
        alice.sees("#chat-presence", "Offline");
        bob.find("#sign-in");
        bob.screenshot("phone-sign-in");

        keys(bob, "dora", Keys.TAB, Accounts.DEMO_PASSWORD, Keys.TAB, Keys.TAB, Keys.ENTER);
        bob.find("#buddies-proof .badge");
        bob.type("#buddy-name", "alice", Keys.ENTER);
        bob.sees("#chat-title", "alice");
        keys(bob, "Hello from a small screen, where a long line has to wrap.", Keys.ENTER);

        alice.sees("a[href='#dora']", "Online");
        alice.click("a[href='#dora']");
        alice.sees(SEALED, "small screen");
        alice.seesNo("#buddies .count");
        bob.holdSeals();
        say(alice, "Welcome!");
        bob.sees(PROVISIONAL, "Welcome!");
        keys(bob, "Thank you", Keys.ENTER);
        bob.screenshot("phone-chat");
        assertThat(bob.run("return document.documentElement.scrollWidth")).isEqualTo(375L);
        bob.restoreNetwork();

        bob.find(SEALED + " .badge").sendKeys(Keys.ENTER);
        bob.sees("#proof", "Sealed");
        bob.screenshot("phone-proof");
        keys(bob, Keys.ESCAPE);
        bob.find("#back").sendKeys(Keys.ENTER);
        bob.sees("#buddies a:focus", "alice");
        bob.screenshot("phone-buddies");
        keys(bob, Keys.ENTER);
        bob.press("Remove");
        bob.find("#buddy-name");
        bob.seesNo("#buddies a");
    }

    @Test
    void theRoomCarriesSignedEventsToTwoPeopleAndToAnOrdinaryEventSource() throws IOException {
        Caller carol = Caller.signedIn(sample, "carol");
        sayInTheRoom(carol, "Who is coming on Friday?");
        enterTheRoom(alice);
        bob.resize(375, 700);
        bob.find("#back").sendKeys(Keys.ENTER);
        bob.find("#room-link").sendKeys(Keys.ENTER);
        bob.sees(SEALED, "Friday");
        bob.run("""
                window.heard = [];
                window.plain = new EventSource('api/room/events');
                plain.onmessage = (event) => heard.push(JSON.parse(event.data).text);
                await new Promise((resolve) => (plain.onopen = resolve));""");

        say(alice, "I am. Shall I book a table?");
        bob.sees(SEALED, "table");
        alice.sees(SEALED, "table");
        alice.holdSeals();
        keys(bob, "Please do, for seven.", Keys.ENTER);
        alice.sees(PROVISIONAL, "seven");
        say(alice, "Done.");
        alice.sees(".queued", "Queued until");
        alice.screenshot("room");
        assertThat(sample.bean(Room.class).before(Long.MAX_VALUE)).hasSize(3);
        alice.restoreNetwork();
        bob.sees(SEALED, "Done.");

        String markup = "<img src=x onerror=alert(1)>\n\nsporf: seq=0, end\n\ndata:<b>\u65e5\u672c</b>";
        sayInTheRoom(carol, markup);
        bob.sees(SEALED, markup);
        assertThat(bob.texts(".sender")).containsExactly("carol", "alice", "alice", "carol");
        assertThat(bob.run("return document.querySelectorAll('.text *').length"))
                .isEqualTo(0L);
        assertThat(bob.run("return document.documentElement.scrollWidth")).isEqualTo(375L);
        await().untilAsserted(() -> assertThat(bob.run("return heard"))
                .isEqualTo(List.of("I am. Shall I book a table?", "Please do, for seven.", "Done.", markup)));
        bob.screenshot("phone-room");
        bob.find("#back").sendKeys(Keys.ENTER);
        bob.find("#room-link:focus");
        bob.screenshot("phone-room-link");
    }

    @Test
    void whoeverComesBackToTheRoomMissesNothing() {
        Caller carol = Caller.signedIn(sample, "carol");
        enterTheRoom(alice);
        sayInTheRoom(carol, "Before");
        alice.sees(SEALED, "Before");

        // Were a hidden tab's stream left open, the browser would have no connection for the last of these.
        Object reconnections = alice.run("""
                const status = document.getElementById('room-status');
                let count = 0;
                for (let visit = 0; visit < 6; visit++) {
                  for (const value of [true, false]) {
                    Object.defineProperty(document, 'hidden', { value, configurable: true });
                    document.dispatchEvent(new Event('visibilitychange'));
                  }
                  count += status.textContent !== 'Live';
                  while (status.textContent !== 'Live') await new Promise(requestAnimationFrame);
                }
                return count;""");
        assertThat(reconnections).isEqualTo(6L);

        alice.click("a[href='#bob']");
        alice.seesNo("#room-status");
        alice.failRequests("GET .*/api/room/messages");
        sayInTheRoom(carol, "From the backlog");
        enterTheRoom(alice);
        alice.sees(SEALED, "From the backlog");
        alice.restoreNetwork();

        alice.click("a[href='#bob']");
        alice.seesNo("#room-status");
        for (int i = 0; i <= Room.BACKLOG; i++) {
            sample.bean(Room.class).sayOnce("carol", UUID.randomUUID(), "Number " + i);
        }
        enterTheRoom(alice);
        alice.sees(SEALED, "Number " + Room.BACKLOG);
        alice.sees("#thread button", "Show earlier messages");
        alice.run("document.querySelector('#thread button').scrollIntoView()");
        alice.press("Show earlier messages");
        alice.sees(SEALED, "Before");
        assertThat(alice.texts(".text")).hasSize(Room.BACKLOG + 3).startsWith("Before", "From the backlog", "Number 0");
    }

    @Test
    void underATpmThePageNeedsAPolicyFileAndWithoutTheProfileItHasNoPanel(@TempDir Path directory) throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"))) {
            String device = "--sporf.tpm.device=" + tpm.device();
            Path file = directory.resolve("policy.json");
            try (RunningSample bare = RunningSample.start(ImApplication.class, directory, device)) {
                alice.arrive(bare);
                alice.sees("#notices", "This server has a TPM, so the page needs a policy file.");
                Files.writeString(
                        file, Policy.trustOnFirstUse(bare.url()).withAnyOrigin().toJson());
            }
            try (RunningSample enrolled =
                    RunningSample.start(ImApplication.class, directory, device, "--samples.policy-file=" + file)) {
                Caller.signedIn(enrolled, "ada");
                alice.arrive(enrolled);
                alice.signIn("ada");
                assertThat(alice.texts("#top button")).containsExactly("Sign out");
                alice.click(".badge[data-sporf=sealed]");
                alice.sees("#proof", "taken on trust");
                alice.sees("#proof", "The policy is a file");
            }
        }
    }

    @Test
    void theMessengerRunsThroughTheLocalProxyWithItsOwnVerifier() throws Exception {
        try (SampleProxy proxy = new SampleProxy(sample, sample.url())) {
            alice.arrive(proxy.url());
            alice.signIn("alice");
            alice.click("a[href='#bob']");
            say(bob, "Through the proxy?");
            alice.sees(SEALED, "Through the proxy?");
            say(alice, "Both ways.");
            bob.sees(SEALED, "Both ways.");
            enterTheRoom(alice);
            sayInTheRoom(Caller.signedIn(sample, "carol"), "And as a stream");
            alice.sees(SEALED, "And as a stream");

            assertThat(proxy.said()).containsExactly("Responses are for \"alice\".");
            alice.driver().get(proxy.url().resolve("/sample").toString());
            assertThat(alice.driver().getCurrentUrl()).isEqualTo(proxy.url().toString());
            alice.driver().get(proxy.url() + "missing");
            alice.sees("body", "No static resource missing");
        }
    }

    @Test
    void theLocalProxyBlocksWhatThePagesOwnVerifierCannotSee() throws Exception {
        try (TamperingServer liar = new TamperingServer(sample);
                SampleProxy proxy = new SampleProxy(sample, liar.url())) {
            String page = proxy.url().toString();
            String mark = "return globalThis." + TamperingServer.SWAPPED_MARK + " === true";
            liar.swapScript();
            alice.driver().get(liar.url().toString());
            assertThat(alice.run(mark)).as("without the proxy").isEqualTo(true);
            alice.driver().get(page);
            assertThat(alice.run(mark)).isEqualTo(false);
            assertThat(proxy.said()).anyMatch(line -> line.contains("sporf.js: rejected (not-included)"));

            Map<String, Runnable> lies = Map.of(
                    "rejected (unsigned)", () -> liar.stripSignatures(""),
                    "rejected (bad-signature): the signature does not match", () -> liar.replay(""),
                    "content-security-policy", () -> liar.stripField("", "Content-Security-Policy"));
            lies.forEach((why, lie) -> {
                liar.behave();
                lie.run();
                alice.driver().get(page);
                alice.sees("p", why);
                assertThat(alice.texts("h1")).containsExactly("Blocked by Sporf's proxy");
            });
            alice.screenshot("blocked");
        }
    }

    private static void join(Visitor visitor, String name, String buddy) {
        visitor.resize(1000, 620);
        visitor.arrive(sample);
        visitor.signIn(name);
        visitor.click("a[href='#" + buddy + "']");
        visitor.sees("#thread", "No messages yet.");
    }

    private static void enterTheRoom(Visitor visitor) {
        visitor.click("#room-link");
        visitor.sees("#room-status", "Live");
    }

    private static void sayInTheRoom(Caller caller, String text) {
        caller.post("api/room/messages", Map.of("token", UUID.randomUUID(), "text", text));
    }

    private static void queueAReply(String message, String reply) {
        alice.holdSeals();
        say(bob, message);
        alice.sees(PROVISIONAL, message);
        say(alice, reply);
        alice.sees(".queued", "Queued until");
    }

    private static void awaitAQuoteOfTheNewCode() {
        Sporf sporf = sample.bean(Sporf.class);
        long before = sporf.status().epochs();
        await().until(() -> new Caller(sample).get("api/status").status() == 200
                && sporf.status().epochs() >= before + 2);
    }

    private static void say(Visitor visitor, String text) {
        visitor.type("#text", text, Keys.ENTER);
    }

    private static void keys(Visitor visitor, CharSequence... keys) {
        new Actions(visitor.driver()).sendKeys(keys).perform();
    }

    private static List<String> stored() {
        return sample.bean(JdbcClient.class)
                .sql("select text from message")
                .query(String.class)
                .list();
    }
}
