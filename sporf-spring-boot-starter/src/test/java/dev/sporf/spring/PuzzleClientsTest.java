package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.PuzzleStatus;
import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.testing.Chromium;
import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.VerifiedStream;
import dev.sporf.verifier.Verifier;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Each client, against an application and a time server that set a puzzle wherever they can. */
@Tag("slow")
class PuzzleClientsTest {
    private static final String SAMPLES_POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'";
    private static final String ENDLESS_SEARCH =
            new Challenger(new byte[32]).issue(new byte[0], 0, 32).field();
    private static final AtomicInteger ORDERS = new AtomicInteger();

    private static Service clock;
    private static RunningApp app;
    private static String timeUrl;
    private static Policy policy;
    private static @Nullable Chromium chromium;

    @Configuration(proxyBeanMethods = false)
    @Import(BrowserApp.Routes.class)
    @RestController
    static class Routes {
        @GetMapping(path = "/strict", produces = "text/html")
        ResponseEntity<String> strict(@RequestParam String csp) {
            return ResponseEntity.ok()
                    .header("Content-Security-Policy", csp)
                    .body("<!doctype html><title>Page</title>");
        }

        @SporfSigned
        @PostMapping("/orders")
        String order() {
            return "order " + ORDERS.incrementAndGet();
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        clock = Service.start(
                directory,
                List.of(
                        Programs.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        Programs.classPath(),
                        "dev.sporf.timeserver.Main",
                        "--host=127.0.0.1",
                        "--port=0",
                        "--state-dir=" + directory.resolve("time"),
                        "--puzzles=always",
                        "--puzzle-min-bits=8"));
        timeUrl = clock.awaitOutput("attested time at (\\S+) ");
        app = RunningApp.start(
                directory,
                Routes.class,
                "sporf.time.url=" + timeUrl,
                "sporf.keys.scheme=ghr-dl-1024", // Only under the paper's schemes does a route need a puzzle.
                "sporf.keys.pool-size=512",
                "sporf.epoch.refresh=200ms",
                "sporf.puzzles.mode=always",
                "sporf.puzzles.min-bits=8",
                "sporf.puzzles.max-bits=8");
        await().until(() -> app.status().poolAvailable() > 256);
        policy = Policy.trustOnFirstUse(app.url(""));
    }

    @AfterAll
    static void stop() throws IOException {
        if (chromium != null) {
            chromium.close();
        }
        if (app != null) {
            app.close();
        }
        clock.close();
    }

    @Test
    void theJavaClientPaysForResponsesLeasesAndStreams() throws Exception {
        SporfClient client = SporfClient.builder(policy).leaseSize(4).build();
        HttpRequest post = HttpRequest.newBuilder(app.url("/echo"))
                .POST(HttpRequest.BodyPublishers.ofString("!"))
                .build();
        PuzzleStatus before = puzzles();

        for (int i = 0; i < 3; i++) {
            VerifiedResponse response = client.send(post).awaitSeal();
            assertThat(response.body()).asString().isEqualTo("hello!");
        }
        HttpRequest events = HttpRequest.newBuilder(app.url("/events"))
                .header("Last-Event-ID", "1")
                .build();
        try (VerifiedStream stream = SporfClient.of(policy).subscribe(events)) {
            assertThat(stream.next().orElseThrow().data()).isEqualTo("after 1");
        }

        assertThat(puzzles().solved()).isGreaterThan(before.solved());
        assertThat(puzzles().rejected()).isEqualTo(before.rejected());
    }

    @Test
    void theInterceptorHasAnOrderCarriedOutOnce() {
        int before = ORDERS.get();

        assertThat(order(Verifier.of(policy))).isEqualTo("order " + (before + 1));
        assertThat(ORDERS).hasValue(before + 1);
    }

    @Test
    void theInterceptorKeepsToItsVerifiersLimit() {
        int before = ORDERS.get();

        assertThatThrownBy(() -> order(Verifier.builder(policy).maxPuzzleBits(7).build()))
                .isInstanceOf(UnverifiedResponseException.class)
                .hasMessageContainingAll("unavailable", "maxPuzzleBits");
        assertThat(ORDERS).hasValue(before);
    }

    @Test
    void nodeSolvesAndThenExits() throws Exception {
        Programs.Result result = NodeJs.run(
                "--input-type=module", "--eval", """
                import { createSporf } from './src/main/js/sporf.js';
                const [url, policy] = process.argv.slice(1);
                const response = await createSporf({ policy }).fetch(url, { method: 'POST', body: '!' });
                console.log(await response.text(), (await response.sporf.sealed).verdict);
                """, app.url("/echo").toString(), policy.toJson());

        assertThat(result.out()).as("%s", result).isEqualTo("hello! sealed\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "127.0.0.1 | " + SAMPLES_POLICY + "; worker-src blob:; trusted-types sporf | worker",
                "localhost | script-src 127.0.0.1:*; worker-src blob:; require-trusted-types-for 'script' | worker",
                "localhost | script-src 127.0.0.1:* | page",
                "127.0.0.1 | " + SAMPLES_POLICY + " | page"
            })
    void aPageSolvesAndStaysResponsive(String pageHost, String csp, String thread) {
        Object seen = inPage(pageHost, csp, """
                let trialsOfPage = 0;
                const clz32 = Math.clz32;
                Math.clz32 = (word) => (trialsOfPage++, clz32(word));

                // A search that as good as never ends goes on beside all the rest, and beside these timers.
                const stop = new AbortController();
                const demand = () => new Response('', { status: 429, headers: { 'Sporf-Puzzle': endless } });
                const hopeless = createSporf({ policy, maxPuzzleBits: 32, fetch: demand })
                    .fetch(`${app}/echo`, { signal: stop.signal })
                    .catch((reason) => reason);
                const response = await createSporf({ policy }).fetch(`${app}/echo`, { method: 'POST', body: '!' });
                const { verdict } = await response.sporf.sealed;
                for (let tick = 0; tick < 5; tick++) {
                    await new Promise((resolve) => setTimeout(resolve));
                }
                stop.abort('aborted');
                return [await response.text(), verdict, await hopeless, trialsOfPage ? 'page' : 'worker'].join();
                """);

        assertThat(seen).isEqualTo("hello!,sealed,aborted," + thread);
    }

    @Test
    void aPagePaysTheTimeServerAndForAStream() {
        Object seen = inPage("localhost", "base-uri 'none'", """
                const now = Date.now;
                Date.now = () => now() + 3_600_000;
                const paid = new Set();
                const noting = (request, init) => {
                    if (request.headers.has('Sporf-Solution')) {
                        paid.add(new URL(request.url).pathname);
                    }
                    return fetch(request, init);
                };
                const stream = createSporf({ policy, timeUrl, fetch: noting }).subscribe(`${app}/events`, { lastEventId: '1' });
                const { verdict } = await (await stream.closed).sealed;
                const parts = performance.getEntriesByType('resource').flatMap(({ name }) => /\\w+(?=\\.\\w+\\.js)/.exec(name) ?? []);
                return [verdict, paid.has('/events'), paid.has('/sporf/v1/time'), ...parts].join();
                """);

        assertThat(seen).isEqualTo("sealed,true,true,streams,puzzles,schemes");
    }

    private static @Nullable String order(Verifier verifier) {
        return RestClient.builder()
                .requestInterceptor(VerifyingInterceptor.builder(verifier)
                        .until(State.PROVISIONAL)
                        .build())
                .build()
                .post()
                .uri(app.url("/orders"))
                .body("one")
                .retrieve()
                .body(String.class);
    }

    private static PuzzleStatus puzzles() {
        return app.status().puzzles();
    }

    /** The application is at 127.0.0.1, so localhost is another origin. */
    private static Object inPage(String host, String csp, String script) {
        if (chromium == null) {
            chromium = Chromium.start();
        }
        String query = "?csp=" + URLEncoder.encode(csp, StandardCharsets.UTF_8);
        chromium.open(URI.create("http://" + host + ":" + app.url("").getPort() + "/strict" + query));
        String prelude = """
                const [app, timeUrl, policy, endless] = args;
                const { createSporf } = await import(`${app}/sporf/v1/sporf.js`);
                """;
        return chromium.run(prelude + script, app.url("").toString(), timeUrl, policy.toJson(), ENDLESS_SEARCH);
    }
}
