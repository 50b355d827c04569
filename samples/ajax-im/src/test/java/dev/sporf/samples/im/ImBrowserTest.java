package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import dev.sporf.samples.common.SampleProxy;
import dev.sporf.samples.common.TamperingServer;
import dev.sporf.samples.common.Visitor;
import dev.sporf.testing.Swtpm;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import java.io.IOException;
import java.net.URI;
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

/** Alice is in a Chromium, and the others call over HTTP. They share one server with the demo profile. */
@Tag("slow")
class ImBrowserTest {
    private static final String SEALED = ".message[data-sporf=sealed]";
    private static final String PROVISIONAL = ".message[data-sporf=provisional]";
    private static final String REJECTED = ".message[data-sporf=rejected]";
    private static final String UNREAD_OF_BOB = "a[href='#bob'] .count";

    private static RunningSample sample;
    private static Path publisherKey;
    private static Visitor alice;
    private static Caller bob;
    private static Caller carol;

    @BeforeAll
    static void start(@TempDir Path directory) {
        alice = new Visitor();
        sample = RunningSample.start(ImApplication.class, directory, "--spring.profiles.active=demo");
        publisherKey = directory.resolve("data/ajax-im-publisher.key");
        sql("update account set password_hash = '{noop}" + Accounts.DEMO_PASSWORD + "'"); // bcrypt is slow by design.
        signInTheOthers();
    }

    @AfterAll
    static void stop() {
        try (Visitor browser = alice;
                RunningSample server = sample) {
            alice = null;
        }
    }

    @BeforeEach
    void forgetTheLastTest() {
        bob.post("demo/allow", Map.of());
        bob.post("demo/slow?on=false", Map.of());
        sql("delete from message");
        sql("delete from room_message");
        alice.resize(1000, 620);
    }

    @Test
    void aMessageShowsAtOnceAndItsReplyWaitsForTheSeal() throws IOException {
        talkToBob();
        say("Are we still on for Friday?");
        alice.sees(SEALED, "Friday");
        write(bob, "Yes. I booked the table for seven.");
        alice.sees(SEALED, "seven");
        say("Lovely. Where do I send my half of the deposit?");
        alice.sees(SEALED, "deposit");
        write(carol, "Hello");
        alice.sees("a[href='#carol'][data-sporf=sealed] .count", "1");

        queueAReply("To account 0000 1234, please.", "Sending it now.");
        alice.screenshot("provisional");
        assertThat(stored()).doesNotContain("Sending it now.");

        alice.restoreNetwork();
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
    void unknownCodeFailsTheSealSoTheReplyIsKeptUntilThatCodeIsAllowed() throws Exception {
        talkToBob();
        alice.holdSeals();
        say("Which account?");
        alice.sees(PROVISIONAL, "Which account?");
        queueAReply("Send it to another account.", "Which one?");

        loadUnknownCode();
        alice.restoreNetwork();

        alice.sees(REJECTED, "another account");
        alice.sees(".failed", "Not sent. The server runs code that the policy does not allow.");
        alice.sees(".failed", "Which one?");
        alice.sees("#thread .notice", "no new reply to it is sent");
        alice.sees(REJECTED + ".own", "Sent, but");
        assertThat(alice.find(".own .text").getCssValue("text-decoration-line")).isEqualTo("none");
        alice.screenshot("rejected");
        alice.click(REJECTED + " .badge");
        alice.sees("#proof", "demo/plugin-");
        alice.screenshot("proof-rejected");
        alice.click("#proof > header button");

        bob.post("demo/allow", Map.of());
        alice.sees(SEALED, "another account");
        alice.sees(SEALED, "Which account?");
        alice.seesNo(".notice, [data-sporf=rejected]:not(#proof *)");
        assertThat(stored()).doesNotContain("Which one?");
        alice.press("Send again");
        alice.sees(SEALED, "Which one?");
    }

    @Test
    void afterTheBannerNothingIsSentEvenInReplyToWhatWasSealed() {
        talkToBob();
        write(bob, "Sealed in time");
        alice.sees(SEALED, "Sealed in time");
        bob.post("demo/load", Map.of());
        alice.run("(await import('./common/api.js')).api('status').catch(() => {})");
        alice.sees("#notices", "Rejected.");

        say("One");
        say("Two");
        alice.sees(".failed + .failed", "Not sent. The server runs code");
        alice.click("#room-link");
        say("Three");
        alice.sees(".failed", "Not sent. The server runs code");
        assertThat(stored()).containsExactly("Sealed in time");
        assertThat(sample.bean(Room.class).before(Long.MAX_VALUE)).isEmpty();

        bob.post("demo/allow", Map.of());
        alice.sees("#room-status", "Live");
        alice.press("Send again");
        alice.sees(SEALED, "Three");
        alice.click("a[href='#bob']");
        alice.press("Edit");
        assertThat(alice.find("#text").getDomProperty("value")).isEqualTo("One");
        assertThat(alice.texts(".failed .text")).containsExactly("Two");
    }

    @Test
    void onASilentConnectionASendHasADeadlineAndArrivesOnce() throws IOException {
        talkToBob();
        alice.find("#chat-presence");
        alice.run("network.holding = /api/");
        say("One");
        say("Two");
        alice.sees(".queued + .queued", "Sending…");
        alice.waitFor("network.held.length > 0");
        fireTimers(10_000);

        alice.sees(".failed", "May have been sent. The server cannot be reached.");
        alice.sees(".failed + .failed", "Not sent. The server cannot be reached.");
        alice.sees("#notices", "The server cannot be reached.");
        alice.seesNo(".presence, #buddies-proof");
        assertThat(alice.texts(".failed:first-child button")).containsExactly("Discard", "Send again");
        alice.screenshot("silent");

        // It had arrived after all, and the page hears of that only by sending it again.
        Object token = alice.run("return Object.values(sessionStorage).flatMap((each) => JSON.parse(each))"
                + ".find((each) => each.text === 'One').token");
        sample.bean(Messages.class).addOnce("alice", "bob", UUID.fromString((String) token), "One");
        alice.run("network.holding = /^GET .*api/");
        alice.press("Send again");
        alice.sees(SEALED, "One");
        alice.restoreNetwork();
        alice.find("#chat-presence");

        alice.press("Discard");
        alice.seesNo(".unsent");
        alice.press("Undo");
        alice.sees(".failed", "Two");
        assertThat(stored()).containsExactly("One");
    }

    @Test
    void whatHasExpiredStopsAReplyUntilItIsFetchedAgain() {
        talkToBob();
        alice.loseSeals();
        write(bob, "Forgotten");
        alice.sees(".message .badge", "Expired");
        say("Too late");
        alice.sees(".failed", "Not sent. The proof did not arrive in time");

        alice.restoreNetwork();
        alice.press("Check again");
        alice.sees(SEALED, "Forgotten");
        alice.seesNo("#thread .notice, #buddies .count");
        assertThat(stored()).containsExactly("Forgotten");
        alice.press("Send again");
        alice.sees(SEALED, "Too late");
    }

    @Test
    void aFailureThatIsOutOfViewIsPointedOut() {
        for (int i = 0; i < 20; i++) {
            sample.bean(Room.class).sayOnce("carol", UUID.randomUUID(), "Number " + i);
        }
        open("#/room");
        alice.sees(SEALED, "Number 19");
        alice.run("network.holding = /^POST/");
        say("Lost");
        alice.waitFor("network.held.length > 0");
        alice.run("document.querySelector('.message').scrollIntoView()");
        fireTimers(10_000);

        alice.sees("#notices", "May have been sent: your message to Room.");
        alice.press("Show");
        awaitInView("Lost");
        alice.waitFor("!document.getElementById('notices').innerText.includes('your message')");

        alice.click("a[href='#bob']");
        alice.driver().navigate().refresh();
        alice.press("Show");
        awaitInView("Lost");
    }

    @Test
    void onlyWhatWasSeenIsMarkedReadAndItStaysReadWhenABuddyIsAddedAgain() throws IOException {
        int count = Messages.PAGE + 2;
        for (int i = 0; i < count; i++) {
            sample.bean(Messages.class).addOnce("bob", "alice", UUID.randomUUID(), "Bob " + i + ".");
            sample.bean(Messages.class).addOnce("alice", "carol", UUID.randomUUID(), "Carol " + i + ".");
        }
        open("#carol");
        awaitInView("Carol " + (count - 1) + ".");
        alice.run("document.querySelector('.message').scrollIntoView()");

        alice.click("a[href='#bob']");
        awaitInView("Bob 0.");
        Object seen = alice.run("const { isInView } = await import('./thread.js');"
                + " return [...document.querySelectorAll('.message')].filter(isInView).length");
        alice.sees(UNREAD_OF_BOB, String.valueOf(count - (long) seen));
        alice.screenshot("unread");
        write(bob, "Bob, later");
        alice.sees(UNREAD_OF_BOB, String.valueOf(count + 1 - (long) seen));
        awaitInView("Bob 0.");

        alice.press("Remove");
        alice.seesNo("a[href='#bob']");
        Caller.signedIn(sample, "alice").post("api/buddies", Map.of("name", "bob"));
        alice.sees(UNREAD_OF_BOB, String.valueOf(count + 1 - (long) seen));
        alice.click("a[href='#bob']");
        awaitInView("Bob " + seen + ".");
        alice.run("""
                const more = document.querySelector('.to-unread');
                const frame = () => new Promise(requestAnimationFrame);
                while (!more.hidden) await Promise.resolve(more.click()).then(frame).then(frame);""");
        alice.seesNo("#buddies .count");
        alice.click("a[href='#carol']");
        awaitInView("Carol " + (count - 1) + ".");
    }

    @Test
    void anAddressOpensOnlyAConversationThatExists() {
        open("#Bob");
        alice.sees("#chat-title", "bob");
        assertThat(alice.driver().getCurrentUrl()).endsWith("#bob");

        for (String name : List.of("nobody", "alice", "%", "ALICE")) {
            alice.run("location.hash = args[0]", name);
            alice.sees("#notices", name.equalsIgnoreCase("alice") ? "your own name" : "Nobody on your buddy list");
            assertThat(alice.texts("#chat")).isEmpty();
        }
    }

    @Test
    void sixWindowsShareOnePollAndOneStreamAndEachVerifiesForItself() {
        alice.arriveAs(Caller.signedIn(sample, "tess"), sample.url().resolve("#/room"));
        alice.sees("#room-status", "Live");
        alice.run("window.others = [1, 2, 3, 4, 5].map(() => open(location, '', 'width=700,height=500'))");
        try {
            awaitInTheOthers("#room-status", "Live");
            alice.holdSeals();
            say("From the first");
            bob.post("api/messages", Map.of("to", "tess", "token", UUID.randomUUID(), "text", "Hello"));
            awaitInTheOthers(SEALED, "From the first");
            awaitInTheOthers(UNREAD_OF_BOB, "1");
            alice.sees(PROVISIONAL, "From the first");
            await().until(() -> sample.bean(Updates.class).waiting("tess").size() == 1);

            // The first has listened so far, and now leaves the room to another.
            alice.click("a[href='#bob']");
            alice.run("others.shift().close()");
            sayInTheRoom("To the rest");
            awaitInTheOthers(SEALED, "To the rest");
        } finally {
            alice.run("others.forEach((other) => other.close())");
        }
    }

    @Test
    void anAlteredResponseIsRejectedForThatVisitorAloneAndFetchedAgain() {
        talkToBob();
        alice.flip("#demo-alter");
        assertThat(write(bob, "Unchanged").json().get("text").asText()).isEqualTo("Unchanged");

        alice.sees("#notices", "A response was altered on its way.");
        alice.sees(SEALED, "Unchanged");
    }

    @Test
    void aSlowTpmDelaysTheSeal() throws IOException {
        open("");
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
        talkToBob();
        alice.type("#text", "Half a thought");
        alice.swapCookie(Caller.signedIn(sample, "carol").session());

        bob.post("api/messages", Map.of("to", "carol", "token", UUID.randomUUID(), "text", "For carol only"));
        write(bob, "Still there?");

        alice.sees("#sign-in", "made for carol, not for you");
        assertThat(alice.driver().getPageSource()).doesNotContain("For carol only");
        alice.signIn("alice");
        alice.sees(SEALED, "Still there?");
        assertThat(alice.find("#text").getDomProperty("value")).isEqualTo("Half a thought");
    }

    @Test
    void textOutlivesANetworkFailureAndAReload() {
        talkToBob();
        alice.failRequests("POST .*/api/messages");
        say("First");
        alice.sees(".failed", "The server cannot be reached.");
        alice.type("#text", "Second");

        alice.driver().navigate().refresh();

        alice.sees(".failed", "First");
        alice.press("Sign out");
        alice.driver().switchTo().alert().dismiss();
        assertThat(alice.find("#text").getDomProperty("value")).isEqualTo("Second");
        assertThat(stored()).isEmpty();
    }

    @Test
    void anOpenPageFollowsANewReleaseAndRejectsADroppedOneByName() throws IOException {
        talkToBob();
        write(bob, "From the first");
        alice.sees(SEALED + " .badge", "Sealed · 1.0");

        alice.click("#open-demo");
        alice.sees("#demo", "holds its own publisher’s key");
        alice.press("Publish and deploy 1.1");
        alice.sees("#demo-outcome", "Sealed · 1.1");
        write(bob, "From the second");
        alice.sees(SEALED + " .badge", "Sealed · 1.1");
        alice.seesNo(".notice");

        alice.press("Roll back to 1.0");
        alice.sees("#demo-outcome", "the application log has demo/release-1.0");
        alice.sees("#notices", "Rejected. The server runs code that the policy does not allow.");
        alice.sees("#demo-roll-back", "Publish 1.0 again");
        alice.screenshot("rolled-back");
        write(bob, "From the dropped one");

        bob.post("demo/publish-again", Map.of());
        alice.sees(SEALED, "From the dropped one");
        alice.seesNo(".notice");
    }

    @Test
    void aRestartKeepsTheHistoryAndHandsBackAReplyWhoseProofItLost() throws IOException {
        talkToBob();
        queueAReply("Before the restart", "Too late");
        enterTheRoom();

        Files.delete(publisherKey);
        sample.restart();
        signInTheOthers();
        sayInTheRoom("While alice was away");
        alice.restoreNetwork();

        alice.sees("#sign-in", "Your session has ended.");
        alice.signIn("alice");
        alice.sees(SEALED, "While alice was away");
        alice.sees("#room-status", "Live");
        alice.click("a[href='#bob']");
        fireTimers(15_000);
        alice.sees(".failed", "Not sent. What it replies to has not been sealed yet.");
        assertThat(stored()).containsExactly("Before the restart");
        alice.sees(SEALED, "Before the restart");
        alice.press("Send again");
        alice.sees(SEALED, "Too late");
        alice.click("#open-demo");
        alice.sees("#demo-release", "lost the key that this page pins");
    }

    @Test
    void textStaysTextAndTooMuchOfItIsKept() {
        talkToBob();
        String markup = "<img src=x onerror=alert(1)><b>bold</b> &amp;";
        write(bob, markup);
        alice.sees(SEALED, markup);
        assertThat(alice.run("return document.querySelectorAll('.text *').length"))
                .isEqualTo(0L);

        alice.run("document.getElementById('text').value = 'x'.repeat(2001)");
        alice.press("Send");
        alice.sees("#notices", "at most 2000 characters, and this one has 2001");
        assertThat(alice.find("#text").getDomProperty("value")).hasSize(2001);
    }

    @Test
    void aRowGainsItsDateOvernight() {
        write(bob, "Good night");
        open("#bob");
        String today = alice.find("time").getText();
        alice.run("""
                window.Date = class extends Date {
                  constructor(instant = Date.now() + 25 * 3600_000) { super(instant); }
                };
                document.dispatchEvent(new Event('visibilitychange'));""");

        assertThat(today).doesNotContainPattern("\\d{4}");
        assertThat(alice.find("time").getText()).contains(today).containsPattern("\\d{4}");
    }

    @Test
    void aNewUserOnAPhoneGetsByWithTheKeyboard() throws IOException {
        Visitor dora = alice;
        dora.resize(360, 700);
        dora.arrive(sample);
        dora.find("#sign-in");
        dora.screenshot("phone-sign-in");

        keys("dora", Keys.TAB, Accounts.DEMO_PASSWORD, Keys.TAB, Keys.TAB, Keys.ENTER);
        dora.sees("#no-buddies", "Add one below");
        dora.screenshot("phone-no-buddies");
        Caller eve = Caller.signedIn(sample, "eve");
        eve.get("api/updates");
        dora.type("#buddy-name", "Eve", Keys.ENTER);
        dora.sees("#chat-title", "eve");
        dora.sees("#chat-presence", "Online");
        keys("Hello from a small screen, where a long line has to wrap.", Keys.ENTER);
        dora.sees(SEALED, "small screen");

        dora.holdSeals();
        eve.post("api/messages", Map.of("to", "dora", "token", UUID.randomUUID(), "text", "Welcome!"));
        dora.sees(PROVISIONAL, "Welcome!");
        keys("Thank you", Keys.ENTER);
        dora.screenshot("phone-chat");
        assertNothingIsCut(360);
        dora.resize(320, 600);
        assertNothingIsCut(320);
        dora.screenshot("small-phone-chat");
        dora.restoreNetwork();
        eve.post("api/logout", Map.of());
        dora.sees("#chat-presence", "Offline");

        dora.find(SEALED + " .badge").sendKeys(Keys.ENTER);
        dora.sees("#proof", "Sealed");
        dora.screenshot("phone-proof");
        keys(Keys.ESCAPE);
        dora.find("#back").sendKeys(Keys.ENTER);
        dora.sees("#buddies a:focus", "eve");
        dora.seesNo("#no-buddies, #buddies .count");
        dora.screenshot("phone-buddies");
        keys(Keys.ENTER);
        dora.press("Remove");
        dora.find("#no-buddies");
    }

    @Test
    void theRoomCarriesSignedEventsToThePageAndToAnOrdinaryEventSource() throws IOException {
        sayInTheRoom("Who is coming on Friday?");
        open("#/room");
        alice.sees(SEALED, "Friday");
        alice.run("""
                window.heard = [];
                window.plain = new EventSource('api/room/events');
                plain.onmessage = (event) => heard.push(JSON.parse(event.data).text);
                await new Promise((resolve) => (plain.onopen = resolve));""");

        say("I am. Shall I book a table?");
        alice.sees(SEALED, "table");
        alice.holdSeals();
        sayInTheRoom("Please do, for seven.");
        alice.sees(PROVISIONAL, "seven");
        say("Done.");
        alice.sees(".queued", "Queued until");
        alice.screenshot("room");
        assertThat(sample.bean(Room.class).before(Long.MAX_VALUE)).hasSize(3);
        alice.restoreNetwork();
        alice.sees(SEALED, "Done.");

        alice.resize(375, 700);
        String markup = "<img src=x onerror=alert(1)>\n\nsporf: seq=0, end\n\ndata:<b>\u65e5\u672c</b>";
        sayInTheRoom(markup);
        alice.sees(SEALED, markup);
        assertThat(alice.texts(".sender")).containsExactly("carol", "carol", "carol");
        assertThat(alice.run("return document.querySelectorAll('.text *').length"))
                .isEqualTo(0L);
        assertNothingIsCut(375);
        await().untilAsserted(() -> assertThat(alice.run("return heard"))
                .isEqualTo(List.of("I am. Shall I book a table?", "Please do, for seven.", "Done.", markup)));
        alice.screenshot("phone-room");
        alice.find("#back").sendKeys(Keys.ENTER);
        alice.find("#room-link:focus");
    }

    @Test
    void whoeverComesBackToTheRoomMissesNothing() {
        open("#/room");
        alice.sees("#room-status", "Live");
        sayInTheRoom("Before");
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
        for (int i = 0; i <= Messages.PAGE; i++) {
            sample.bean(Room.class).sayOnce("carol", UUID.randomUUID(), "Number " + i);
        }
        enterTheRoom();
        alice.sees(SEALED, "Number " + Messages.PAGE);
        assertThat(alice.texts(".text")).hasSize(Messages.PAGE);
        alice.run("document.querySelector('#thread button').scrollIntoView()");
        alice.press("Show earlier messages");
        alice.sees(SEALED, "Before");
        assertThat(alice.texts(".text")).hasSize(Messages.PAGE + 2).startsWith("Before", "Number 0", "Number 1");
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
                alice.arriveAs(Caller.signedIn(enrolled, "ada"), enrolled.url());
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
            write(bob, "Through the proxy?");
            alice.sees(SEALED, "Through the proxy?");
            say("Both ways.");
            alice.sees(SEALED, "Both ways.");
            enterTheRoom();
            sayInTheRoom("And as a stream");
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

    private static void signInTheOthers() {
        bob = Caller.signedIn(sample, "bob");
        carol = Caller.signedIn(sample, "carol");
    }

    private static void open(String fragment) {
        alice.arriveAs(Caller.signedIn(sample, "alice"), URI.create(sample.url() + fragment));
        takeOverTimers();
    }

    private static void talkToBob() {
        bob.get("api/updates"); // So he is online.
        open("#bob");
        alice.sees("#thread", "No messages yet.");
    }

    private static void enterTheRoom() {
        alice.click("#room-link");
        alice.sees("#room-status", "Live");
    }

    private static void sayInTheRoom(String text) {
        carol.post("api/room/messages", Map.of("token", UUID.randomUUID(), "text", text));
    }

    private static Caller.Reply write(Caller caller, String text) {
        return caller.post("api/messages", Map.of("to", "alice", "token", UUID.randomUUID(), "text", text));
    }

    private static void queueAReply(String message, String reply) {
        alice.holdSeals();
        write(bob, message);
        alice.sees(PROVISIONAL, message);
        say(reply);
        alice.sees(".queued", "Queued until");
    }

    /** Returns once a quote has the new code. Asking for a seal makes one, where a refresh would take seconds. */
    private static void loadUnknownCode() throws VerificationException {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(sample.url()));
        bob.post("demo/load", Map.of());
        assertThatThrownBy(() -> client.send(bob.request("api/status").build()).awaitSeal())
                .hasMessageContaining("demo/plugin-");
    }

    /** From now on the page's pauses between tries are short, and its deadlines can be fired early. */
    private static void takeOverTimers() {
        alice.run("""
                const [set, clear] = [setTimeout, clearTimeout];
                window.timers = new Map();
                window.setTimeout = (task, millis) => {
                  const id = set(task, millis < 10_000 ? Math.min(millis, 150) : millis);
                  timers.set(id, { task, millis });
                  return id;
                };
                window.clearTimeout = (id) => (timers.delete(id), clear(id));""");
    }

    private static void fireTimers(int millis) {
        alice.waitFor(
                "[...timers].filter(([id, timer]) => timer.millis === args[0]).map(([id, timer]) => {"
                        + " clearTimeout(id); timer.task(); }).length",
                millis);
    }

    private static void awaitInTheOthers(String selector, String text) {
        alice.waitFor(
                "others.every(({ document }) => [...document.querySelectorAll(args[0])]"
                        + ".some((each) => each.textContent.includes(args[1])))",
                selector,
                text);
    }

    private static void awaitInView(String text) {
        alice.waitFor("""
                shown('.text').filter((each) => each.innerText === args[0]).some((each) => {
                  const { x, y } = each.getBoundingClientRect();
                  return document.elementFromPoint(x + 2, y + 2) === each;
                })""", text);
    }

    private static void assertNothingIsCut(long width) {
        assertThat(alice.run("return document.documentElement.scrollWidth")).isEqualTo(width);
        assertThat(alice.run("return [...document.querySelectorAll('header *')]"
                        + ".filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML)"))
                .isEqualTo(List.of());
    }

    private static void say(String text) {
        alice.find("#text").sendKeys(text, Keys.ENTER);
    }

    private static void keys(CharSequence... keys) {
        new Actions(alice.driver()).sendKeys(keys).perform();
    }

    private static void sql(String statement) {
        sample.bean(JdbcClient.class).sql(statement).update();
    }

    private static List<String> stored() {
        return sample.bean(JdbcClient.class)
                .sql("select text from message")
                .query(String.class)
                .list();
    }
}
