package dev.sporf.samples.common;

import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Chromium;
import java.io.IOException;
import java.net.HttpCookie;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.awaitility.core.ConditionTimeoutException;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

/** One person at a sample, in a Chromium of their own. Whatever takes a CSS selector waits for it. */
public final class Visitor implements AutoCloseable {
    // Stands between sporf.js and the network, so that a test decides when a seal, or anything else, gets through.
    private static final String NETWORK = """
            const real = fetch;
            window.network = { held: [], holding: null, failing: null, gone: null };
            window.fetch = async (input, init) => {
              const request = `${init?.method ?? input.method ?? 'GET'} ${input.url ?? input}`;
              if (network.failing?.test(request)) throw new TypeError('Failed to fetch');
              if (network.holding?.test(request)) await new Promise((go) => network.held.push(go));
              if (network.gone?.test(request)) return new Response('{}', { status: 410 });
              return real(input, init);
            };
            """;
    // Waiting in the page costs one call of the driver, where polling from here would cost several each time.
    private static final String WAIT = """
            const shown = (selector) => [...document.querySelectorAll(selector)]
              .filter((each) => each.checkVisibility({ visibilityProperty: true }));
            for (const end = performance.now() + 500; performance.now() < end; ) {
              const found = %s;
              if (found) return found;
              await new Promise((again) => setTimeout(again, 10));
            }
            return null;""";
    private static final String SEALS = "/sporf/v1/seals/";

    private final Chromium browser = Chromium.start();
    private final ChromeDriver driver = browser.driver();

    public Visitor() {
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", "{" + NETWORK + "}"));
        resize(1100, 700);
    }

    /** Opens the page with no session and nothing saved. */
    public void arrive(RunningSample sample) {
        arrive(sample.url());
    }

    /** The same at the page's URL behind a proxy. */
    public void arrive(URI page) {
        forget(page);
        browser.open(page);
    }

    /** Opens a page such as {@code sample.url().resolve("#bob")} in this caller's session, with nothing saved. */
    public void arriveAs(Caller caller, URI page) {
        forget(page);
        HttpCookie session = caller.cookie();
        driver.executeCdpCommand(
                "Network.setCookie",
                Map.of(
                        "name", session.getName(),
                        "value", session.getValue(),
                        "path", session.getPath(),
                        "url", page.toString()));
        browser.open(page);
        find("#app");
    }

    /** Fills in the sign-in form, with the demo password. */
    public void signIn(String name) {
        type("#name", name);
        type("#password", Accounts.DEMO_PASSWORD + Keys.ENTER);
        find("#app");
    }

    /** The first element that matches and is shown. */
    public WebElement find(String selector) {
        return (WebElement) waitFor("shown(args[0])[0]", selector);
    }

    public void click(String selector) {
        clickOn("shown(args[0])[0]", selector);
    }

    /** Clicks the button that has this label. */
    public void press(String label) {
        clickOn("shown('button').find((each) => each.textContent.trim() === args[0])", label);
    }

    public void type(String selector, CharSequence... keys) {
        WebElement field = find(selector);
        field.clear();
        field.sendKeys(keys);
    }

    /** The text of each match that is shown now. */
    public List<String> texts(String selector) {
        String script = "return [...document.querySelectorAll(args[0])].filter((e) => e.checkVisibility())"
                + ".map((e) => e.innerText)";
        return ((List<?>) run(script, selector))
                .stream().map(String.class::cast).toList();
    }

    /** Waits until some match shows this text. */
    public void sees(String selector, String text) {
        waitFor("shown(args[0]).some((each) => each.innerText.includes(args[1]))", selector, text);
    }

    public void seesNo(String selector) {
        waitFor("shown(args[0]).length === 0", selector);
    }

    /** Waits until a JavaScript expression is truthy, and returns its value. It finds its arguments in {@code args}. */
    public Object waitFor(String expression, Object... arguments) {
        return eventually(expression, arguments, found -> {});
    }

    /** Works one control of the demo panel: {@code #demo-slow}, {@code #demo-alter} or {@code #demo-code}. */
    public void flip(String control) {
        click("#open-demo");
        click(control);
        seesNo("#demo[aria-busy]");
        click("#demo > header button");
    }

    /** Keeps new responses provisional until {@link #restoreNetwork}. */
    public void holdSeals() {
        run("network.holding = new RegExp(args[0])", SEALS);
    }

    /** Makes new responses expire, as if the server no longer had their seals, until {@link #restoreNetwork}. */
    public void loseSeals() {
        run("network.gone = new RegExp(args[0])", SEALS);
    }

    /** Fails each new request whose "METHOD url" matches, until {@link #restoreNetwork}. */
    public void failRequests(String regex) {
        run("network.failing = new RegExp(args[0])", regex);
    }

    public void restoreNetwork() {
        run("network.holding = network.failing = network.gone = null; network.held.splice(0).forEach((go) => go())");
    }

    /** Puts another session's cookie in place of this one's. */
    public void swapCookie(String session) {
        Cookie own = driver.manage().getCookies().iterator().next();
        driver.manage().addCookie(new Cookie(own.getName(), session, own.getPath()));
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Writes {@code target/screenshots/<name>.png}. */
    public void screenshot(String name) throws IOException {
        Path directory = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(directory.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    public Object run(String script, Object... arguments) {
        return browser.run(script, arguments);
    }

    public ChromeDriver driver() {
        return driver;
    }

    @Override
    public void close() {
        browser.close();
    }

    private void forget(URI page) {
        browser.open(page.resolve("common/style.css"));
        run("sessionStorage.clear(); localStorage.clear()");
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    private void clickOn(String expression, String argument) {
        eventually(expression, new Object[] {argument}, found -> ((WebElement) found).click());
    }

    private Object eventually(String expression, Object[] arguments, Consumer<Object> action) {
        Callable<Object> attempt = () -> {
            Object found = run(WAIT.formatted(expression), arguments);
            Optional.ofNullable(found).ifPresent(action);
            return found;
        };
        try {
            return await().atMost(Duration.ofSeconds(45))
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .ignoreExceptionsInstanceOf(WebDriverException.class)
                    .until(attempt, Objects::nonNull);
        } catch (ConditionTimeoutException late) {
            throw new AssertionError(expression + " with " + Arrays.toString(arguments) + " in " + texts("body"), late);
        }
    }
}
