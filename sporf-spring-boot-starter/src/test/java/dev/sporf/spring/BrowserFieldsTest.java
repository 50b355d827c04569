package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.SubjectResolver;
import dev.sporf.testing.Chromium;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.verifier.Policy;
import jakarta.servlet.http.Cookie;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.WebUtils;

/** Bound fields in Chromium, with a hop between the page and the starter. */
@Tag("slow")
class BrowserFieldsTest {
    /** Fetches the items with the options in the third argument, and tells what came of it. */
    private static final String FETCH = """
            const [hop, policy, init] = args;
            const { createSporf } = await import(`${hop}sporf/v1/sporf.js`);
            try {
                const options = { credentials: 'include', ...JSON.parse(init.replaceAll("'", '"')) };
                const response = await createSporf({ policy }).fetch(`${hop}items`, options);
                const { verdict } = await response.sporf.sealed;
                const names = ['ETag', 'X-Total-Count', 'X-Unexposed', 'X-Added'];
                const fields = names.map((name) => response.clone().headers.get(name) ?? '-');
                return [verdict, response.status + response.statusText, ...fields].join(' ');
            } catch (error) {
                return `${error.kind} ${error.message}`;
            }
            """;

    private record Parts(RunningApp app, TamperingRelay hop, Chromium chromium, String policy) {}

    /** Where the page is from. Both have the same host, and so the same cookies. */
    enum Page {
        SAME_ORIGIN,
        CROSS_ORIGIN
    }

    private static @Nullable Parts started;

    private final Parts parts = Objects.requireNonNull(started);
    private final TamperingRelay hop = parts.hop();

    @Configuration(proxyBeanMethods = false)
    @RestController
    @CrossOrigin(
            originPatterns = "http://127.0.0.1:[*]",
            allowCredentials = "true",
            methods = {RequestMethod.GET, RequestMethod.PUT},
            exposedHeaders = {"ETag", "X-Total-Count", "X-Added"})
    static class Routes {
        @Bean
        SubjectResolver userOfCookie() {
            return request -> {
                Cookie cookie = WebUtils.getCookie(request, "user");
                return cookie == null ? null : cookie.getValue();
            };
        }

        @GetMapping(path = "/page", produces = "text/html")
        String page() {
            return "<!doctype html><title>Page</title>";
        }

        @SporfSigned
        @RequestMapping("/items")
        ResponseEntity<String> items() {
            return ResponseEntity.ok()
                    .eTag("\"7\"")
                    .header("X-Total-Count", "3")
                    .header("X-Unexposed", "own")
                    .body("items");
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        RunningApp app = RunningApp.start(directory, Routes.class);
        TamperingRelay hop = new TamperingRelay(app.url("/"));
        String policy = Policy.trustOnFirstUse(hop.url()).toJson();
        started = new Parts(app, hop, Chromium.start(), policy);
    }

    @AfterAll
    static void stop() {
        if (started != null) {
            started.chromium().close();
            started.hop().close();
            started.app().close();
        }
    }

    @AfterEach
    void behave() {
        hop.behave();
        parts.chromium().driver().manage().deleteAllCookies();
    }

    @ParameterizedTest
    @EnumSource
    void aSwappedCookiePassesOnlyIfAnyoneWillDo(Page page) {
        open(page);
        parts.chromium().run("document.cookie = 'user=ada';");
        assertThat(fetch("{'subject': 'ada'}")).startsWith("sealed 200");

        hop.changeRequests(fields -> fields.set("Cookie", "user=bob"));

        assertThat(fetch("{'subject': 'ada'}")).startsWith("rejected wrong-subject");
        assertThat(fetch("{}")).startsWith("rejected wrong-subject");
        assertThat(fetch("{'headers': {'X-CSRF-Token': 'a'}}")).matches("rejected wrong-subject.*cookie.*");
        assertThat(fetch("{'subject': null}")).startsWith("sealed 200");
    }

    @ParameterizedTest
    @EnumSource
    void aChangedOrAddedConditionIsNamed(Page page) {
        String put = "{'method': 'PUT', 'body': 'a', 'headers': {'If-Match': '*'}}";
        open(page);
        assertThat(fetch(put)).startsWith("sealed 200");

        hop.changeRequests(fields -> fields.set("If-Match", "\"7\""));

        assertThat(fetch(put)).matches("rejected wrong-request.*if-match.*");
        assertThat(fetch("{'method': 'PUT', 'body': 'a'}")).matches("rejected wrong-request.*if-match.*");
    }

    @ParameterizedTest
    @EnumSource
    void whatTheBrowserWouldSetItselfIsBoundAsThePageSetIt(Page page) {
        open(page);

        assertThat(fetch("""
                        {'headers': {'Cache-Control': 'max-age=0', 'Pragma': 'a', 'Accept': 'text/*',
                            'Accept-Language': 'de', 'User-Agent': 'a', 'X-Empty': ''}}
                        """)).startsWith("sealed 200");
    }

    @ParameterizedTest
    @EnumSource
    void thePageKeepsTheApplicationsFieldsAndGetsNoneThatAHopAdded(Page page) {
        String expected = "sealed 200 \"7\" 3 " + (page == Page.SAME_ORIGIN ? "own" : "-") + " -";
        open(page);
        assertThat(fetch("{}")).isEqualTo(expected);

        hop.addField("items", "X-Added", "999");
        hop.change("items", reply -> reply.fields.set("ETag", "W/\"7\""));

        assertThat(fetch("{}")).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void aCountThatWasChangedOrAddedToIsRejected(Page page) {
        open(page);

        hop.addField("items", "X-Total-Count", "999");
        assertThat(fetch("{}")).matches("rejected digest-mismatch.*x-total-count.*");
        hop.change("items", reply -> reply.fields.set("X-Total-Count", "999"));
        assertThat(fetch("{}")).matches("rejected digest-mismatch.*x-total-count.*");
    }

    private void open(Page page) {
        parts.chromium()
                .open(
                        page == Page.SAME_ORIGIN
                                ? hop.url().resolve("page")
                                : parts.app().url("/page"));
    }

    private String fetch(String init) {
        return String.valueOf(parts.chromium().run(FETCH, hop.url().toString(), parts.policy(), init));
    }
}
