package dev.sporf.samples.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.JavascriptException;
import org.openqa.selenium.NoSuchWindowException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.PageLoadStrategy;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;

/** The installed Firefox, headless. It resolves no name, so it reaches only the addresses that a test gives it. */
final class Firefox implements AutoCloseable {
    private static final List<String> TURNED_OFF = List.of(
            "app.normandy.enabled",
            "browser.newtabpage.enabled",
            "browser.region.update.enabled",
            "browser.safebrowsing.downloads.enabled",
            "browser.safebrowsing.malware.enabled",
            "browser.safebrowsing.phishing.enabled",
            "datareporting.policy.dataSubmissionEnabled",
            "dom.push.connection.enabled",
            "extensions.getAddons.cache.enabled",
            "extensions.update.enabled",
            "media.gmp-manager.updateEnabled",
            "network.captive-portal-service.enabled",
            "network.connectivity-service.enabled");

    private final Path profile;
    private final Map<String, Object> preferences;
    private FirefoxDriver driver;

    Firefox(Path profile, Map<String, Object> preferences) {
        this.profile = profile;
        this.preferences = preferences;
        this.driver = launch();
    }

    /** Starts again on the same profile, with this page on the command line. */
    void restartAt(Object page) {
        driver.quit();
        driver = launch(page.toString());
    }

    /** Returns once the page before has gone, which a navigation that is cancelled would not tell the driver. */
    void open(Object page) {
        leave(() -> driver.get(page.toString()));
    }

    /** Does something that takes the tab to another document, and waits for that to load. */
    void leave(Runnable action) {
        until("document.documentElement.dataset.left = ''; return true");
        action.run();
        // On its way to another process, a tab shows a blank document.
        until("return document.readyState === 'complete' && location.href !== 'about:blank'"
                + " && !('left' in document.documentElement.dataset)");
    }

    /** Runs the body of an async function in the page. It finds its arguments in {@code args}. */
    Object run(String body, Object... arguments) {
        return driver.executeScript("return (async (...args) => {" + body + "})(...arguments);", arguments);
    }

    /** Runs a script for which the extension replaces the page, perhaps before the driver has had its answer. */
    void provoke(String body) {
        try {
            run(body);
        } catch (JavascriptException | NoSuchWindowException unloaded) {
            // The page that follows shows whether the script ran.
        }
    }

    void until(String script) {
        eventually(script).until(() -> Boolean.TRUE.equals(run(script)));
    }

    /** The first element that matches and is shown, once there is one. */
    WebElement find(String selector) {
        return eventually(selector)
                .until(
                        () -> driver.findElements(By.cssSelector(selector)).stream()
                                .filter(WebElement::isDisplayed)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Waits until what matches shows this text. */
    void sees(String selector, String text) {
        String script = "return [...document.querySelectorAll(args[0])].map((each) => each.innerText).join()";
        eventually(selector)
                .untilAsserted(() -> assertThat((String) run(script, selector))
                        .as(() -> selector + " in: " + run(script, "body"))
                        .contains(text));
    }

    /** Writes {@code target/screenshots/<name>.png}. */
    void screenshot(String name) throws IOException {
        Path directory = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(directory.resolve(name + ".png"), find("body").getScreenshotAs(OutputType.BYTES));
    }

    FirefoxDriver driver() {
        return driver;
    }

    @Override
    public void close() {
        driver.quit();
    }

    static ConditionFactory eventually(String what) {
        return await(what)
                .atMost(Duration.ofSeconds(45))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    private FirefoxDriver launch(String... arguments) {
        // With both programs named, Selenium Manager, which downloads and sends statistics, is never run.
        FirefoxOptions options = new FirefoxOptions()
                .setBinary(Programs.require("firefox-esr", "firefox-esr"))
                .addArguments("--headless", "--profile", profile.toString())
                .addArguments(arguments)
                .addPreference("network.dns.disabled", true)
                .addPreference("network.proxy.type", 0)
                .addPreference("network.trr.mode", 5)
                .setPageLoadStrategy(PageLoadStrategy.NONE);
        TURNED_OFF.forEach(name -> options.addPreference(name, false));
        preferences.forEach(options::addPreference);
        GeckoDriverService service = new GeckoDriverService.Builder()
                .usingDriverExecutable(Programs.require("geckodriver", "geckodriver, from conda-forge")
                        .toFile())
                .withEnvironment(Map.of("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1")) // To open the extension's pages.
                .withLogFile(Path.of("target", "geckodriver.log").toFile())
                .build();
        return new FirefoxDriver(service, options);
    }
}
