package dev.sporf.testing;

import com.sun.security.auth.module.UnixSystem;
import java.net.URI;
import java.util.List;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The installed Chromium, headless and with an empty profile. It can reach nothing but loopback. */
public final class Chromium implements AutoCloseable {
    private static final List<String> ARGUMENTS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1");

    private final ChromeDriver driver;

    private Chromium(ChromeDriver driver) {
        this.driver = driver;
    }

    public static Chromium start(String... moreArguments) {
        // With both programs named, Selenium Manager, which downloads and sends statistics, is never run.
        ChromeOptions options = new ChromeOptions()
                .setBinary(Programs.require("chromium", "chromium").toFile())
                .addArguments(ARGUMENTS)
                .addArguments(moreArguments);
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(
                        Programs.require("chromedriver", "chromium-driver").toFile())
                .build();
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox"); // It does not start as root with one.
        }
        return new Chromium(new ChromeDriver(service, options));
    }

    public void open(URI page) {
        driver.get(page.toString());
    }

    /** Runs the body of an async function in the page. It finds its arguments in {@code args}. */
    public Object run(String body, Object... arguments) {
        return driver.executeScript("return (async (...args) => {" + body + "})(...arguments);", arguments);
    }

    public ChromeDriver driver() {
        return driver;
    }

    @Override
    public void close() {
        driver.quit();
    }
}
