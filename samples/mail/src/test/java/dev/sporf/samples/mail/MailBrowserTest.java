package dev.sporf.samples.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import dev.sporf.samples.common.SampleProxy;
import dev.sporf.samples.common.Visitor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The page in Chromium. Each test has two new users: Ann writes, and Ben answers. */
@Tag("slow")
class MailBrowserTest {
    private static final AtomicInteger USERS = new AtomicInteger();
    private static final String REPLY = "Yes, count me in.";
    private static final String SEALED_ROW = "#messages li[data-sporf=sealed]";

    private static RunningSample sample;
    private static Visitor ann;
    private static Visitor ben;

    private final String annName = "ann" + USERS.incrementAndGet();
    private final String benName = "ben" + USERS.get();
    private final Caller annsClient = Caller.signedIn(sample, annName);

    @BeforeAll
    static void start(@TempDir Path directory) {
        ann = new Visitor();
        ben = new Visitor();
        sample = RunningSample.start(MailApplication.class, directory, "--spring.profiles.active=demo");
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {ann, ben, sample}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @BeforeEach
    void benSignsIn() {
        Caller.signedIn(sample, benName);
        ben.arrive(sample);
        ben.signIn(benName);
        ben.find("#labels li[data-sporf=sealed]");
    }

    @Test
    void newMailShowsAtOnceAndItsReplyWaitsForTheSeal() {
        ann.arrive(sample);
        ann.signIn(annName);
        ben.holdSeals();
        compose(ann, benName, "Dinner", "Are you coming?");
        ann.sees("#status", "Sent to " + benName);

        ben.sees("#messages li.unread[data-sporf=provisional]", "Provisional");
        ben.sees("[data-label=Inbox] .count", "1");
        ben.click("#messages a");
        ben.sees("article[data-sporf=provisional]", "Are you coming?");
        reply();
        ben.sees("#heading", "Inbox");
        ben.sees("#outbox .waiting", REPLY);
        awaitPolls();
        assertThat(repliesToAnn()).isEmpty();

        ben.restoreNetwork();
        ben.sees("#status", "Sent to " + annName);
        ben.seesNo("#outbox li, #labels .count");
        ann.sees(SEALED_ROW, "Re: Dinner");
        ann.click("#messages .badge");
        ann.sees("#proof", annName);
    }

    @Test
    void theClientRunsThroughTheLocalProxy() throws Exception {
        try (SampleProxy proxy = new SampleProxy(sample, sample.url())) {
            ann.arrive(proxy.url());
            ann.signIn(annName);
            compose(ann, benName, "Dinner", "Are you coming?");

            ann.sees("#status", "Sent to " + benName);
            ann.find("#labels li[data-sporf=sealed]");
            ben.sees(SEALED_ROW, "Dinner");
            assertThat(proxy.said()).containsExactly("Responses are for \"" + annName + "\".");
        }
    }

    @Test
    void pollingTouchesOnlyWhatIsNew() {
        annWrites("First");
        WebElement first = ben.find(SEALED_ROW + " a");
        ben.run("""
                args[0].focus();
                window.changes = 0;
                new MutationObserver(() => changes++)
                  .observe(messages, { subtree: true, childList: true, attributes: true, characterData: true });
                """, first);
        ben.holdSeals();

        awaitPolls();
        assertThat(ben.run("return changes")).isEqualTo(0L);
        ben.seesNo("[data-sporf=provisional]");

        annWrites("Second");
        ben.sees("#messages li:first-child[data-sporf=provisional]", "Second");
        ben.sees(SEALED_ROW, "First");
        assertThat(ben.driver().switchTo().activeElement()).isEqualTo(first);
    }

    @Test
    void labelsAreAddedCountedAndRemoved() {
        annWrites("Invoice");
        ben.failRequests("/read");
        ben.click("#messages a");
        ben.type("#label", "Work" + Keys.ENTER);
        ben.sees("[data-label=Work] .count", "1");
        ben.type("#label", "Money & tax" + Keys.ENTER);
        ben.sees(".labels .chip", "Money & tax");
        ben.type("#label", "inbox" + Keys.ENTER);
        ben.sees(".labels .problem", "cannot be added or removed");

        ben.restoreNetwork();
        ben.click("[data-label='Money & tax'] a");
        ben.sees("#heading", "Money & tax");
        ben.click("#messages a");
        ben.seesNo("#labels .count");
        ben.click("[aria-label='Remove the label Work']");
        ben.seesNo("[data-label=Work]");
        assertThat(ben.texts(".labels .chip")).singleElement().asString().contains("Money & tax");
    }

    @Test
    void textStaysText() {
        String markup = "<img src=x><b>bold</b>";
        compose(ben, benName, markup, markup);
        ben.sees("#messages .subject", markup);
        ben.sees("#messages .preview", markup);
        ben.click("#messages a");
        ben.sees("article h3", markup);
        ben.sees("article .text", markup);
        ben.type("#label", markup + Keys.ENTER);
        ben.sees("#labels .name", markup);

        assertThat(ben.run("return document.images.length")).isEqualTo(0L);
    }

    @Test
    void aRefusedMessageKeepsItsDraft() {
        compose(ben, "nobody", "Hello", REPLY);
        assertKept("Not sent. There is no account named nobody.");

        ben.press("Edit");
        ben.type("#to", annName);
        ben.type("#subject", "x".repeat(201) + Keys.ENTER);
        assertKept("Not sent. The subject has 201 characters, and the limit is 200.");

        ben.press("Edit");
        ben.type("#subject", "Hello" + Keys.ENTER);
        assertSentOnce();
    }

    @Test
    void aSlowTpmDelaysTheSealAndNotTheMessage() {
        annWrites("Dinner");
        ben.flip("#demo-slow");
        try {
            // The page replies by itself, so that a slow test cannot let the seal come first.
            ben.run("""
                    window.seen = [];
                    new MutationObserver(() => {
                      const form = document.querySelector('.composer');
                      if (document.querySelector('#outbox .waiting')) seen.push('waiting');
                      if (!form || seen.length > 0) return;
                      seen.push(document.querySelector('article').dataset.sporf);
                      form.elements.body.value = args[0];
                      form.dispatchEvent(new Event('input'));
                      form.requestSubmit();
                    }).observe(app, { subtree: true, childList: true });
                    """, REPLY);
            ben.click("#messages a");

            assertSentOnce();
            assertThat(ben.run("return [...new Set(seen)]")).isEqualTo(List.of("provisional", "waiting"));
        } finally {
            ben.flip("#demo-slow");
        }
    }

    @Test
    void anAlteredMessageIsNotShown() {
        annWrites("Dinner");
        ben.find(SEALED_ROW);
        stopPolling();
        ben.flip("#demo-alter");
        ben.click("#messages a");

        ben.sees(".reader .problem", "altered on its way");
        ben.seesNo("article, .composer");
        ben.press("Try again");
        ben.sees("article[data-sporf=sealed]", "Dinner");
    }

    @Test
    void unknownCodeRejectsTheSealAndTheReplyIsKeptUnsent() throws IOException {
        queueReply();
        ben.flip("#demo-code");
        try {
            awaitQuoteOfTheNewCode();
            ben.restoreNetwork();
            assertKept("Not sent. The server runs code that the policy does not allow.");
            ben.sees("#messages li[data-sporf=rejected]", "Rejected");
            ben.screenshot("rejected");
            assertThat(repliesToAnn()).isEmpty();
        } finally {
            ben.flip("#demo-code");
        }
        ben.find(SEALED_ROW);
        sendAgain();
    }

    @Test
    void anExpiredProofHandsTheReplyBack() {
        ben.failRequests("/seals/");
        annWrites("Dinner");
        ben.click("#messages a");
        ben.find("article[data-sporf=unavailable]");
        reply();
        ben.sees("#outbox .waiting", REPLY);

        // Ben is writing something else when his laptop sleeps for an hour.
        ben.press("Compose");
        ben.find("#to");
        ben.run("window.trueNow = Date.now; Date.now = () => trueNow() + 3600_000");
        ben.sees("#notices", "Sending “Re: Dinner” ran into trouble");
        ben.click("#back");
        assertKept("Not sent. The proof did not arrive in time");
        assertThat(repliesToAnn()).isEmpty();

        ben.run("Date.now = trueNow");
        ben.restoreNetwork();
        sendAgain();
    }

    @Test
    void aReloadKeepsAWaitingReplyAndOneBeingWritten() {
        queueReply();
        ben.driver().navigate().refresh();
        assertKept("Not sent. The page was reloaded.");
        assertThat(repliesToAnn()).isEmpty();

        ben.press("Edit");
        ben.type("#subject", "Changed");
        ben.driver().navigate().refresh();
        assertThat(ben.find("#subject").getDomProperty("value")).isEqualTo("Changed");
        ben.press("Send");
        assertSentOnce();
    }

    @Test
    void aNetworkFailureKeepsTheReply() {
        openSealedMessage();
        ben.failRequests("POST .*/api/messages$");
        reply();

        assertKept("May have been sent. The server cannot be reached.");
        ben.restoreNetwork();
        sendAgain();
    }

    @Test
    void aReplyWhoseAnswerWasNeverSealedIsInDoubtAndArrivesOnce() {
        openSealedMessage();
        ben.holdSeals();
        reply();
        await().until(() -> !repliesToAnn().isEmpty());
        ben.driver().navigate().refresh();

        assertKept("May have been sent. The page was reloaded.");
        sendAgain();
    }

    @Test
    void aLostSessionKeepsTheReply() {
        openSealedMessage();
        stopPolling();
        ben.driver().manage().deleteAllCookies();
        reply();

        ben.sees("#sign-in", "Your session has ended");
        ben.restoreNetwork();
        ben.signIn(benName);
        assertKept("Not sent. Your session had ended.");
        sendAgain();
    }

    @Test
    void aSwappedCookieShowsNothingOfTheOtherUser() {
        annsClient.post("api/messages", new Draft(UUID.randomUUID(), annName, "Private", "", null));

        ben.swapCookie(annsClient.session());

        ben.sees("#sign-in", "A response was made for " + annName);
        assertThat(ben.run("return document.body.textContent")).asString().doesNotContain("Private");
    }

    @Test
    void mailLabelsAndReadMarksOutliveARestart() {
        openSealedMessage();
        ben.type("#label", "Kept" + Keys.ENTER);
        ben.find("[data-label=Kept]");

        sample.restart();
        ben.arrive(sample);
        ben.signIn(benName);

        ben.sees(SEALED_ROW + ":not(.unread) .chip", "Kept");
        JsonNode demo = Caller.signedIn(sample, "carol").get("api/mailbox").json();
        assertThat(demo.findValuesAsText("subject")).containsExactly("Lunch?", "Train times for Friday");
    }

    @Test
    void worksByKeyboardAlone() {
        annWrites("Dinner");
        ben.find(SEALED_ROW);

        press(Keys.TAB, Keys.ENTER);
        ben.find("article");
        // The badge, the label and its button, To and Subject come before the reply.
        press(Keys.TAB.toString().repeat(6), REPLY, Keys.TAB, Keys.ENTER);

        assertSentOnce();
        assertThat(ben.driver().switchTo().activeElement().getText()).isEqualTo("Inbox");
    }

    @Test
    void fitsADesktopAndAPhone() throws IOException {
        ben.arrive(sample);
        ben.signIn("alice");
        ben.find(SEALED_ROW);
        ben.holdSeals();
        Draft news = new Draft(UUID.randomUUID(), "alice", "Dinner on Saturday", "Are you coming? ".repeat(9), null);
        Caller.signedIn(sample, "bob").post("api/messages", news);
        ben.click("#messages li[data-sporf=provisional] a");
        ben.type("#label", "Friends");
        ben.type("#body", REPLY);
        assertFits("message");
        ben.press("Send");
        ben.find("#outbox .waiting");
        assertFits("inbox");
        ben.restoreNetwork();
        ben.seesNo("#outbox li");
        ben.click("#messages li:last-child a");
        ben.find("article[data-sporf=sealed]");
        assertFits("labels");
        compose(ben, "x".repeat(80), "y".repeat(150), "z".repeat(150));
        ben.find("#outbox .failed");
        assertFits("refused");
    }

    private void assertFits(String screenshot) throws IOException {
        ben.screenshot(screenshot);
        ben.resize(360, 740);
        try {
            ben.screenshot(screenshot + "-phone");
            assertThat(ben.run("return [document.body, pane].some((each) => each.scrollWidth > each.clientWidth)"))
                    .isEqualTo(false);
        } finally {
            ben.resize(1100, 700);
        }
    }

    private void annWrites(String subject) {
        Draft draft = new Draft(UUID.randomUUID(), benName, subject, "Are you coming?", null);
        assertThat(annsClient.post("api/messages", draft).status()).isEqualTo(200);
    }

    private static void compose(Visitor writer, String to, String subject, String body) {
        writer.press("Compose");
        writer.sees("#heading", "New message");
        writer.type("#to", to);
        writer.type("#subject", subject);
        writer.type("#body", body);
        writer.press("Send");
    }

    private void openSealedMessage() {
        annWrites("Dinner");
        ben.click("#messages a");
        ben.find("article[data-sporf=sealed]");
        ben.find("#labels [data-label=Inbox][data-sporf=sealed]:not(:has(.count))");
        await().until(() -> ben.run("return !!document.querySelector('#messages li:not(.unread)')")
                .equals(true));
    }

    private void queueReply() {
        ben.holdSeals();
        annWrites("Dinner");
        ben.click("#messages a");
        reply();
        ben.sees("#outbox .waiting", REPLY);
    }

    private static void reply() {
        ben.type("#body", REPLY);
        ben.press("Send");
    }

    private static void press(CharSequence... keys) {
        new Actions(ben.driver()).sendKeys(keys).perform();
    }

    private static void assertKept(String why) {
        ben.sees("#outbox .failed .state", why);
        ben.sees("#outbox .failed .text", REPLY);
    }

    private void sendAgain() {
        ben.press("Edit");
        ben.press("Send");
        assertSentOnce();
    }

    private void assertSentOnce() {
        ben.sees("#status", "Sent to " + annName);
        ben.seesNo("#outbox li");
        assertThat(repliesToAnn()).containsExactly(REPLY);
    }

    private List<String> repliesToAnn() {
        return sample.bean(Messages.class).list(annName, Labels.INBOX, Long.MAX_VALUE, 10).stream()
                .map(Message::body)
                .toList();
    }

    /** Waits until one more poll has been asked for, answered and shown. */
    private static void awaitPolls() {
        ben.run("performance.clearResourceTimings()");
        String polls = "return performance.getEntriesByType('resource').filter((r) => /mailbox/.test(r.name)).length";
        await().atMost(Duration.ofSeconds(45)).until(() -> (Long) ben.run(polls) >= 2);
    }

    /** Leaves the next request to the test. */
    private static void stopPolling() {
        ben.failRequests("/api/(mailbox|status)");
        ben.sees("#notices", "cannot be reached");
    }

    /** A seal is the newest quote, which may still be from before the code was loaded. */
    private void awaitQuoteOfTheNewCode() {
        ann.arrive(sample);
        ann.sees("#notices", "runs code that the policy does not allow");
    }
}
