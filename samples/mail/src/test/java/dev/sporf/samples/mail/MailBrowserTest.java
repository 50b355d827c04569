package dev.sporf.samples.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sporf.Sporf;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import dev.sporf.samples.common.Visitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The page in Chromium. Each test has two new users: Ann writes, and Ben, at the page, answers. */
@Tag("slow")
class MailBrowserTest {
    private static final AtomicInteger USERS = new AtomicInteger();
    private static final String REPLY = "Yes, count me in.";
    private static final String SEALED_ROW = "#messages li[data-sporf=sealed]";
    private static final String SENDS = "POST .*/api/messages$";
    private static final String ANSWERED = "JSON.stringify(sessionStorage).includes('delivered')";
    private static final String FAMILY = "👨‍👩‍👧";

    /** Lets a test end the page's pauses and deadlines, which take seconds, and lose an answer on its way back. */
    private static final String CLOCK_AND_LOSS = """
            const [set, clear, send] = [setTimeout, clearTimeout, fetch];
            const [pauses, deadlines] = [[], new Map()];
            let isHurried = false;
            window.setTimeout = (task, millis, ...rest) => {
              if (new Error().stack.includes('/shell.js')) {
                pauses.push(task);
                millis = isHurried ? 0 : millis;
                isHurried = false;
              }
              const isRetry = /rejected|unavailable/.test(document.body?.dataset.server) && millis <= 4000;
              if (isRetry) millis /= 10;
              const id = set(task, millis, ...rest);
              if (millis === 10_000) deadlines.set(id, () => task(...rest));
              return id;
            };
            window.clearTimeout = (id) => deadlines.delete(id) + clear(id);
            window.pollNow = () => {
              isHurried = true; // A poll that is under way may have asked too early.
              pauses.splice(0).forEach((end) => end());
            };
            window.passDeadlines = () => deadlines.forEach((pass) => pass());
            window.fetch = async (input, init) => {
              const response = await send(input, init);
              if (network.losing?.test(`${input.method} ${input.url}`)) throw new TypeError('Failed to fetch');
              return response;
            };
            """;

    private static RunningSample sample;
    private static Visitor ben;

    private final String annName = "ann" + USERS.incrementAndGet();
    private final String benName = "ben" + USERS.get();
    private final Caller annsClient = Caller.signedIn(sample, annName);

    @BeforeAll
    static void start(@TempDir Path directory) {
        ben = new Visitor();
        ben.driver()
                .executeCdpCommand(
                        "Page.addScriptToEvaluateOnNewDocument", Map.of("source", "{" + CLOCK_AND_LOSS + "}"));
        sample = RunningSample.start(MailApplication.class, directory, "--spring.profiles.active=demo");
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {ben, sample}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @BeforeEach
    void benArrives() {
        arriveAs(benName);
        ben.find("#labels li[data-sporf=sealed]");
    }

    @Test
    void newMailShowsAtOnceAndItsReplyWaitsForTheSeal() {
        ben.holdSeals();
        annWrites("Dinner");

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
        assertSentOnce();
        ben.seesNo("#labels .count");
        ben.click("[data-label=Sent] a");
        ben.sees(SEALED_ROW, "Re: Dinner");
        ben.click("#messages .badge");
        ben.sees("#proof", benName);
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
        compose(benName, markup, markup);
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
        compose("nobody", "Hello", REPLY);
        assertKept("Not sent. There is no account named nobody.");

        ben.press("Edit");
        ben.type("#to", annName);
        fill("#subject", "x".repeat(201));
        ben.press("Send");
        assertKept("Not sent. The subject has 201 characters, and the limit is 200.");

        ben.press("Edit");
        ben.type("#subject", "Hello");
        ben.press("Send");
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
    void nothingGoesToARejectedServerAndThePageRecoversWithIt() throws IOException {
        queueReply();
        ben.flip("#demo-code");
        try {
            awaitQuoteOfTheNewCode();
            ben.restoreNetwork();
            assertKept("Not sent. The server runs code that the policy does not allow.");
            ben.sees("#messages li[data-sporf=rejected]", "Rejected");
            ben.screenshot("rejected");
            assertThat(ben.texts("#outbox button")).containsExactly("Edit", "Discard");

            compose(annName, "Meanwhile", "Kept too");
            ben.sees("#outbox li:nth-child(2) .state", "Not sent. The server runs code");
            ben.sees("#outbox li:nth-child(2) .text", "Kept too");
            assertThat(repliesToAnn()).isEmpty();

            ben.press("Edit");
            ben.sees(".reader .problem", "cannot be shown");
        } finally {
            ben.flip("#demo-code");
        }
        ben.sees("article[data-sporf=sealed]", "Dinner");
        ben.press("Send");
        ben.sees("#status", "Sent to " + annName);
        ben.find(SEALED_ROW);
        assertThat(repliesToAnn()).containsExactly(REPLY);

        ben.sees("#outbox .state", "Not sent. The server was rejected at the time.");
        ben.press("Send again");
        ben.seesNo("#outbox li");
        assertThat(repliesToAnn()).containsExactly("Kept too", REPLY);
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
        ben.press("Edit");
        ben.press("Send");
        assertSentOnce();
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
    void aTextThatMayHaveArrivedKeepsItsKeyThroughAnyEditing() {
        ben.run("network.losing = new RegExp(args[0])", SENDS);
        compose(annName + ", " + benName, "Dinner", REPLY);
        assertKept("May have been sent.");
        assertThat(repliesToAnn()).containsExactly(REPLY);
        ben.run("network.losing = null");

        // Another text is tried in between, and is in doubt too.
        ben.failRequests(SENDS);
        ben.press("Edit");
        ben.find("#body").sendKeys("!");
        ben.sees(".composer .problem", "Not sent, but an earlier version may have been.");
        ben.press("Send");
        ben.sees("#outbox .failed .state", "May have been sent.");
        ben.driver().navigate().refresh();

        ben.press("Edit");
        fill("#to", benName.toUpperCase(Locale.ROOT) + ";" + annName + " ");
        ben.find("#subject").sendKeys(Keys.END, " ");
        ben.find("#body").sendKeys(Keys.END, Keys.BACK_SPACE, " ");
        ben.sees(".composer .problem", "arrives only once");
        ben.press("Send");
        assertSentOnce();
    }

    @Test
    void aHungSendEndsAtItsDeadlineAndCanBeSentAgain() throws IOException {
        ben.run("network.holding = new RegExp(args[0])", SENDS);
        compose(annName, "Dinner", REPLY);
        ben.waitFor("network.held.length");
        ben.sees("#outbox .sending", "Sending…");

        ben.run("passDeadlines()");
        assertKept("May have been sent.");
        assertThat(ben.texts("#outbox button")).containsExactly("Send again", "Edit", "Discard");
        ben.seesNo(".notice");
        assertFits("hung");

        // This time it is the seal that hangs.
        ben.holdSeals();
        ben.press("Send again");
        ben.waitFor(ANSWERED);
        ben.run("passDeadlines()");
        assertKept("Sent, but not sealed.");
        ben.restoreNetwork();
        sendAgain();
    }

    @Test
    void aWaitingReplyCanBeCancelled() {
        queueReply();
        ben.press("Cancel");
        ben.sees("#outbox .draft", REPLY);

        ben.restoreNetwork();
        ben.find(SEALED_ROW + ":not(.unread)");
        awaitPolls();
        assertThat(repliesToAnn()).isEmpty();
        ben.sees("#outbox .draft", REPLY);
    }

    @Test
    void aReloadKeepsWhatIsKnownOfASend() {
        openSealedMessage();
        ben.run("network.holding = new RegExp(args[0])", SENDS);
        reply();
        ben.waitFor("network.held.length");
        ben.driver().navigate().refresh();
        assertKept("May have been sent. The page was reloaded.");

        ben.holdSeals();
        ben.press("Send again");
        ben.waitFor(ANSWERED);
        ben.driver().navigate().refresh();
        assertKept("Sent, but not sealed. The page was reloaded.");
        sendAgain();
    }

    @Test
    void enterSendsNothingAndNeitherDoesAnUntouchedReply() {
        annWrites("x".repeat(190) + FAMILY);
        ben.click("#messages a");
        assertThat(ben.find("#subject").getDomProperty("value")).isEqualTo("Re: " + "x".repeat(190));
        WebElement send = ben.find(".composer .primary");
        assertThat(send.isEnabled()).isFalse();
        fill("#body", " \u200B\n");
        assertThat(send.isEnabled()).isFalse();
        fill("#body", "");

        ben.find("#to").sendKeys(Keys.ENTER);
        press(Keys.ENTER, "Yes");
        assertThat(send.isEnabled()).isTrue();
        ben.find("#to").sendKeys(Keys.ENTER);
        press(Keys.ENTER, REPLY.substring("Yes".length()));
        ben.press("Send");
        assertSentOnce();
    }

    @Test
    void discardingCanBeUndone() {
        write(annName, "First", REPLY);
        ben.press("Discard");
        write(annName, "Second", "Or not.");
        ben.click("#back");
        ben.press("Discard");
        ben.seesNo("#outbox li");

        ben.press("Undo discard");
        ben.sees("#outbox .draft", "Or not.");
        ben.press("Undo discard");
        ben.seesNo("#undo");
        ben.click("#outbox li:nth-child(2) button");
        ben.press("Send");
        ben.sees("#status", "Sent to " + annName);
        assertThat(repliesToAnn()).containsExactly(REPLY);
    }

    @Test
    void aScrolledListKeepsItsPositionAndHidesNoFailure() throws IOException {
        IntStream.range(0, 30)
                .forEach(number -> sample.bean(PostOffice.class)
                        .send(annName, new Draft(UUID.randomUUID(), benName, "Number " + number, "", null)));
        pollNow();
        ben.sees("#messages li:first-child", "Number 29");
        String row = "#messages li[data-id='"
                + ben.find("#messages li:nth-child(20)").getDomAttribute("data-id") + "']";
        ben.run("document.querySelector(args[0]).scrollIntoView({ block: 'center' })", row);
        int position = ben.find(row).getRect().getY();

        ben.click(row + " a");
        ben.find("article[data-sporf=sealed]");
        ben.driver().navigate().back();
        assertThat(ben.waitFor("page.hidden && document.activeElement.closest('li')?.dataset.id"))
                .isEqualTo(ben.find(row + ":not(.unread)").getDomAttribute("data-id"));
        assertThat(ben.find(row).getRect().getY()).isCloseTo(position, within(1));

        ben.click(row + " a");
        ben.type("#to", "nobody");
        reply();
        ben.sees("#notices", "Sending “Re: Number 10” ran into trouble");
        ben.screenshot("scrolled");
        ben.press("Show");
        ben.seesNo(".notice");
        assertThat(ben.find("#outbox .failed").getRect().getY())
                .isCloseTo(ben.find("#mailbox").getRect().getY(), within(1));
    }

    @Test
    void noLabelIsInvisibleOrASecondInboxAndOlderOnesCanBeRemoved() {
        long id = annWrites("Dinner");
        ben.click("#messages a");
        fill("#label", "\u200B");
        ben.press("Add label");
        ben.sees(".labels .problem", "characters that can be seen");
        fill("#label", "Inbox\u00A0");
        ben.press("Add label");
        ben.sees(".labels .problem", "cannot be added or removed");

        // As the first release stored them.
        Map.of("\u200B", "(no name)", "Inbox\u00A0", "Inbox␣").forEach((stored, shown) -> {
            sample.bean(Labels.class).file(benName, id, stored);
            pollNow();
            ben.sees("#labels li:nth-child(3)", shown);
            ben.click("#labels li:nth-child(3) a");
            ben.sees("#heading", shown);
            ben.click("#messages a");
            ben.click("[aria-label='Remove the label " + shown + "']");
            ben.seesNo("#labels li:nth-child(3)");
        });
    }

    @Test
    void aRowShowsWholeEmojiItsDayAndNothingUnreadInSent() throws IOException {
        deliver(benName, "\u200B", "x".repeat(135) + FAMILY);

        ben.sees("[data-label=Inbox] .count", "1");
        assertThat(ben.texts("#messages .preview")).containsExactly("x".repeat(135));
        assertThat(ben.texts("#messages .subject")).containsExactly("(no subject)");
        assertThat(ben.texts("[data-label=Sent] .count")).isEmpty();
        ben.click("[data-label=Sent] a");
        ben.sees("#messages li:not(.unread) .who", "To " + benName);

        String today = ben.find("#messages time").getText();
        ben.run("""
                const Today = Date;
                window.Date = class extends Today {
                  constructor(instant = Today.now() + 86_400_000) { super(instant); }
                };
                document.dispatchEvent(new Event('visibilitychange'));
                """);
        assertThat(ben.find("#messages time").getText()).endsWith(today).containsPattern("\\d{4}");
        assertFits("yesterday");
    }

    @Test
    void anAddressThatNamesNothingLeadsToAListThatExists() {
        annWrites("Dinner");
        for (String nothing : List.of("label=Nope", "label=" + "x".repeat(10_000), "label=%00", "message=999999")) {
            ben.run("location.hash = args[0]", nothing);
            ben.waitFor("location.hash === '#label=Inbox'");
            ben.sees("#status", nothing.startsWith("label") ? "no such label" : "no such message");
        }
        for (String near : List.of("label=sENT", "label=Sent&before=1")) {
            ben.run("location.hash = args[0]", near);
            ben.waitFor("location.hash === '#label=Sent'");
            ben.sees("[aria-current]", "Sent");
        }
        ben.run("location.hash = 'nobody&message=x'");
        ben.click("#messages a");

        // A reply's address without its message would let it leave before that message's seal.
        fill("#body", REPLY);
        ben.click("#back");
        String draft = ben.find("#outbox li").getDomAttribute("id").replaceFirst("-", "=");
        ben.run("location.hash = args[0]", draft);
        ben.sees("article", "Are you coming?");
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
        pollNow();

        ben.sees("#sign-in", "A response was made for " + annName);
        assertThat(ben.run("return document.body.textContent")).asString().doesNotContain("Private");
    }

    @Test
    void mailLabelsAndReadMarksOutliveARestart() {
        openSealedMessage();
        ben.type("#label", "Kept" + Keys.ENTER);
        ben.find("[data-label=Kept]");

        sample.restart();
        arriveAs(benName);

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
        assertThat(ben.driver().switchTo().activeElement().getText()).contains("Dinner");
    }

    @Test
    void fitsADesktopAndAPhone() throws IOException {
        arriveAs("alice");
        ben.find(SEALED_ROW);
        ben.holdSeals();
        String subject = "Dinner on Saturday" + ", and then a walk".repeat(10);
        Draft news = new Draft(UUID.randomUUID(), "alice", subject, "Are you coming? ".repeat(9), null);
        long id = sample.bean(PostOffice.class).send("bob", news);
        List.of("Family", "Food", "Weekend plans")
                .forEach(name -> sample.bean(Labels.class).add("alice", id, name));
        pollNow();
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
        compose("x".repeat(80), "y".repeat(150), "z".repeat(150));
        ben.find("#outbox .failed");
        assertFits("refused");
    }

    private static void assertFits(String screenshot) throws IOException {
        String overflowing = """
                return [document.body, ...document.querySelectorAll('#pane, #mailbox, #page, .chip')]
                  .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.id || each.textContent)""";
        ben.screenshot(screenshot);
        assertThat(ben.run(overflowing)).isEqualTo(List.of());
        ben.resize(360, 740);
        try {
            ben.screenshot(screenshot + "-phone");
            assertThat(ben.run(overflowing)).isEqualTo(List.of());
        } finally {
            ben.resize(1100, 700);
        }
    }

    private static void arriveAs(String name) {
        ben.arriveAs(Caller.signedIn(sample, name), sample.url());
    }

    private long annWrites(String subject) {
        return deliver(annName, subject, "Are you coming?");
    }

    private long deliver(String sender, String subject, String body) {
        long id =
                sample.bean(PostOffice.class).send(sender, new Draft(UUID.randomUUID(), benName, subject, body, null));
        pollNow();
        return id;
    }

    private static void compose(String to, String subject, String body) {
        write(to, subject, body);
        ben.press("Send");
    }

    private static void write(String to, String subject, String body) {
        ben.press("Compose");
        ben.sees("#heading", "New message");
        fill("#to", to);
        fill("#subject", subject);
        fill("#body", body);
    }

    /** Pastes, which is quicker than typing, and takes any character. */
    private static void fill(String field, String text) {
        ben.run(
                "args[0].focus(); args[0].select(); document.execCommand('insertText', false, args[1])",
                ben.find(field),
                text);
    }

    private void openSealedMessage() {
        annWrites("Dinner");
        ben.click("#messages a");
        ben.find("article[data-sporf=sealed]");
        ben.find("#labels [data-label=Inbox][data-sporf=sealed]:not(:has(.count))");
        ben.waitFor("document.querySelector('#messages li:not(.unread)') !== null");
    }

    private void queueReply() {
        ben.holdSeals();
        annWrites("Dinner");
        ben.click("#messages a");
        reply();
        ben.sees("#outbox .waiting", REPLY);
    }

    private static void reply() {
        fill("#body", REPLY);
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
        ben.press("Send again");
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

    private static void pollNow() {
        ben.run("pollNow()");
    }

    /** Waits until one more poll has been asked for, answered and shown. */
    private static void awaitPolls() {
        ben.run("performance.clearResourceTimings(); pollNow()");
        ben.waitFor("performance.getEntriesByType('resource').filter((each) => /mailbox/.test(each.name)).length >= 2");
    }

    /** Leaves the next request to the test. */
    private static void stopPolling() {
        ben.failRequests("/api/(mailbox|status)");
        pollNow();
        ben.sees("#notices", "cannot be reached");
    }

    /** A seal is the newest quote, which may still be from before the code was loaded. */
    private void awaitQuoteOfTheNewCode() {
        Sporf sporf = sample.bean(Sporf.class);
        long before = sporf.status().epochs();
        await().until(() ->
                annsClient.get("api/status").status() == 200 && sporf.status().epochs() >= before + 2);
    }
}
