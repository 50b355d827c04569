package dev.sporf.samples.extension;

import static dev.sporf.samples.extension.Firefox.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;
import org.openqa.selenium.WindowType;

/** The packed extension, installed in a Firefox. The site is in one tab, and the extension's own pages in another. */
final class Extension implements AutoCloseable {
    static final Path XPI = Path.of(System.getProperty("sporf.test.root"), "sporf-verifier/target/sporf-firefox.xpi");

    private static final String UUID = "5b0f3c1e-7a52-4d0b-9c6e-2f4a8d1b7e90";
    private static final String PAGES = "moz-extension://" + UUID + "/pages/";
    private static final String SITE_TAB = "const [{ id: tabId }] = await browser.tabs.query({ index: 0 });";

    private final Firefox firefox;
    private final Path downloads;
    private String siteTab;
    private String ownTab;

    Extension(Path directory) throws IOException {
        downloads = Files.createDirectories(directory.resolve("downloads"));
        firefox = new Firefox(
                Files.createDirectories(directory.resolve("profile")),
                Map.ofEntries(
                        Map.entry("xpinstall.signatures.required", false),
                        Map.entry("extensions.webextensions.uuids", "{\"firefox@sporf.dev\":\"" + UUID + "\"}"),
                        Map.entry("devtools.console.stdout.content", true),
                        Map.entry("browser.download.alwaysOpenPanel", false),
                        Map.entry("browser.download.folderList", 2),
                        Map.entry("browser.download.dir", downloads.toString())));
        firefox.driver().installExtension(XPI);
        openOwnTab();
    }

    /** Beside the site's, which is the only one at first and after a restart. */
    void openOwnTab() {
        siteTab = firefox.driver().getWindowHandle();
        ownTab = firefox.driver().switchTo().newWindow(WindowType.TAB).getWindowHandle();
        firefox.open(PAGES + "options.html");
        firefox.driver().switchTo().window(siteTab);
    }

    Firefox firefox() {
        return firefox;
    }

    Path downloads() {
        return downloads;
    }

    /** Fills in the options page, and checks that it then says this. */
    void importPolicy(URI site, Path policy, String mode, String outcome, String... exempt) {
        inOptions(() -> {
            firefox.find("#origin").sendKeys(site.toString());
            firefox.find("#file").sendKeys(policy.toString());
            firefox.find("#mode option[value=" + mode + "]").click();
            firefox.find("#exempt").sendKeys(String.join(", ", exempt));
            firefox.find("#import button").click();
            firefox.sees("#outcome", outcome);
        });
    }

    /** The same with demands, by their fields' selectors. The site's row must then say this. */
    void demand(URI site, Path policy, Map<String, String> fields, String row) {
        inOptions(() -> {
            firefox.find("#origin").sendKeys(site.toString());
            firefox.find("#file").sendKeys(policy.toString());
            fields.forEach((field, name) -> firefox.find(field).sendKeys(name));
            firefox.find("#import button").click();
            firefox.sees("#outcome", "now has this policy");
            firefox.sees("#sites", row);
        });
    }

    /** The same for a signed policy. */
    void follow(URI site, URI policy, String publishers, String outcome, String... ticked) {
        inOptions(() -> {
            List.of(ticked).forEach(box -> firefox.find(box).click());
            firefox.find("#origin").sendKeys(site.toString());
            firefox.find("#url").sendKeys(policy.toString());
            firefox.find("#publisher").sendKeys(publishers);
            firefox.find("#import button").click();
            firefox.sees("#outcome", outcome);
        });
    }

    void inOptions(Executable steps) {
        inOwnTab(() -> {
            firefox.open(PAGES + "options.html");
            firefox.find("#none, #sites li");
            steps.execute();
        });
    }

    /** In the toolbar's popup for the site's tab. */
    void inProof(Executable steps) {
        inOwnTab(() -> {
            firefox.open(PAGES + "proof.html?tab=" + firefox.run(SITE_TAB + "return tabId"));
            steps.execute();
        });
    }

    void showsBadge(String text) {
        String script = SITE_TAB + "return browser.browserAction.getBadgeText({ tabId })";
        inOwnTab(() -> eventually("the badge")
                .untilAsserted(() -> assertThat(firefox.run(script)).isEqualTo(text)));
    }

    void hasBlocked(String reason) {
        firefox.sees("h1", "Sporf blocked this page");
        firefox.sees("#reason", reason);
    }

    @Override
    public void close() {
        firefox.close();
    }

    private void inOwnTab(Executable steps) {
        firefox.driver().switchTo().window(ownTab);
        try {
            steps.execute();
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        } finally {
            firefox.driver().switchTo().window(siteTab);
        }
    }
}
