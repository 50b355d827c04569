package dev.sporf.samples.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Visitor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** The built jars, on swtpm and HTTPS, in Chromium. It is one story, since each start of the server takes seconds. */
class MailIT {
    private static final String SEALED_ROW = "#messages li[data-sporf=sealed]";

    private MailSite site;
    private Visitor user;
    private URI proxied;

    @Test
    void mailRunsDirectlyAndThroughTheProxyWhichSaysWhatHappened(@TempDir Path directory) throws Exception {
        try (MailSite started = new MailSite(directory);
                Visitor visitor = new Visitor()) {
            site = started;
            user = visitor;
            user.driver().executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
            site.start();
            site.enrol();
            proxied = site.startProxy();

            mailThatIsSentDirectlyIsReadThroughTheProxy();
            afterACrashOnlyTheUserCanGoOn();
            unknownCodeBlocksThePageAndItsMailUntilItIsAllowed();
            aStopIsNoAttack();
        }
    }

    private void mailThatIsSentDirectlyIsReadThroughTheProxy() {
        user.arrive(site.url());
        user.signIn("alice");
        compose("bob", "Dinner");
        user.sees("#status", "Sent to bob");
        user.click(".badge[data-sporf=sealed]");
        user.sees("#proof", "taken on trust");

        user.arrive(proxied);
        user.signIn("bob");
        user.sees(SEALED_ROW, "Dinner");
    }

    private void afterACrashOnlyTheUserCanGoOn() throws Exception {
        site.stopTheTpm();
        assertThat(user.run("return (await fetch('api/status')).headers.get('Sporf-Verdict')"))
                .isEqualTo("provisional");
        user.driver().get("about:blank");
        site.killAndStartAgain();

        String ownPage = "http://proxy.sporf.localhost:" + proxied.getPort() + "/";
        user.arrive(proxied);
        user.type("#name", "bob");
        user.type("#password", Accounts.DEMO_PASSWORD + Keys.ENTER);
        user.sees("#sign-in .problem", "to go on, open " + ownPage);
        user.screenshot("proxy-sign-in");

        String siteTab = user.driver().getWindowHandle();
        user.run("window.opened = open('/.sporf-proxy')");
        await().atMost(Duration.ofSeconds(45))
                .until(() -> user.run("return opened.closed").equals(true));
        Set<String> tabs = user.driver().getWindowHandles();
        assertThat(tabs)
                .as("the page is open, though the site has lost hold of it")
                .hasSize(2);
        tabs.remove(siteTab);
        user.driver().switchTo().window(tabs.iterator().next());
        user.sees("section", "The server no longer has the proof of a response");
        user.sees("section li", "GET /api/status");
        user.resize(1100, 900);
        user.screenshot("proxy-go-on");
        user.click("[name=token]");
        user.press("Go on");
        user.find("a[href='" + proxied + "']");
        user.driver().close();

        user.driver().switchTo().window(siteTab);
        user.signIn("bob");
        user.find("#labels li[data-sporf=sealed]");
    }

    private void unknownCodeBlocksThePageAndItsMailUntilItIsAllowed() throws Exception {
        String mailTab = user.driver().getWindowHandle();
        user.run("network.holding = /./"); // So that the proxy first learns of the code from the page below.
        user.driver().switchTo().newWindow(WindowType.TAB);
        user.driver().executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
        user.driver().get(site.url().toString());
        user.flip("#demo-code");

        user.driver().get(proxied.toString());
        user.sees("h1 + p", "The server has run code that your policy does not allow.");
        user.screenshot("proxy-blocked");
        user.click("a[href*='proxy.sporf']");
        user.sees("li", "GET /: rejected (measurement-not-allowed)");
        user.driver().close();

        user.driver().switchTo().window(mailTab);
        user.restoreNetwork();
        user.find("body[data-server=rejected]");
        compose("alice", "Too soon");
        user.sees("#outbox li", "Not sent. The server runs code that the policy does not allow.");
        user.screenshot("proxy-not-sent");

        site.enrol();
        user.find("body[data-server=ok]");
        compose("alice", "Allowed");
        user.sees("#status", "Sent to alice");
    }

    private void aStopIsNoAttack() throws IOException {
        site.stop();

        compose("alice", "Too late");
        user.sees("#outbox li", "Not sent. The server cannot be reached.");
        user.find("body[data-server=unavailable]");
        user.driver().get(proxied.toString());
        user.sees("h1 + p", "The server cannot be reached.");
        user.screenshot("proxy-stopped");
    }

    private void compose(String to, String subject) {
        user.press("Compose");
        user.sees("#heading", "New message");
        user.type("#to", to);
        user.type("#subject", subject);
        user.type("#body", "Are you coming?");
        user.press("Send");
    }
}
