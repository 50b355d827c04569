package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.sporf.Sporf;
import dev.sporf.SubjectResolver;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.testing.Chromium;
import dev.sporf.testing.TestData;
import dev.sporf.timeserver.TimeServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.FileSystemResource;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.util.WebUtils;

/** An application that follows a real time server, and a Chromium to call it with sporf.js. */
final class BrowserApp implements AutoCloseable {
    /** What each script begins with. */
    private static final String PRELUDE = """
            const [app, timeUrl] = args;
            const { createSporf, SporfError } = await import(`${app}/sporf/v1/sporf.js`);
            const policy = () => fetch(`${app}/policy`).then((response) => response.text());
            const failure = (promise) => promise.then(
                () => 'no failure',
                (error) => error instanceof SporfError ? `${error.kind} sent=${error.sent} ${error.message}` : error);
            """;

    private final TimeServer timeServer;
    private final RunningApp app;
    private final Chromium chromium;

    @Configuration(proxyBeanMethods = false)
    @RestController
    @CrossOrigin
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

        @GetMapping(path = "/importing", produces = "text/html")
        ResponseEntity<String> importing(@RequestParam String csp) {
            return ResponseEntity.ok().header("Content-Security-Policy", csp).body("""
                    <!doctype html><title>Page</title>
                    <script type="module" nonce="n0nce">
                    import * as sporf from '/sporf/v1/sporf.js';
                    window.sporf = sporf;
                    </script>
                    """);
        }

        @GetMapping(path = "/axios.js", produces = "text/javascript")
        FileSystemResource axios() {
            return new FileSystemResource(
                    TestData.root().resolve("sporf-verifier/node_modules/axios/dist/esm/axios.js"));
        }

        /** Allows whatever runs now, as a release's own policy would. */
        @GetMapping("/policy")
        String policy(HttpServletRequest request) throws VerificationException {
            return Policy.trustOnFirstUse(URI.create("http://127.0.0.1:" + request.getLocalPort()))
                    .withAnyOrigin()
                    .toJson();
        }

        @SporfSigned
        @RequestMapping("/echo")
        String echo(HttpServletRequest request) throws IOException {
            return "hello" + new String(request.getInputStream().readAllBytes(), UTF_8);
        }

        @SporfSigned
        @PostMapping("/upload")
        byte[] upload(@RequestParam("file") MultipartFile file) throws IOException {
            return file.getBytes();
        }

        @SporfSigned
        @GetMapping("/empty")
        ResponseEntity<Void> empty() {
            return ResponseEntity.noContent().build();
        }

        @SporfSigned
        @RequestMapping("/moved")
        ResponseEntity<Void> moved() {
            return ResponseEntity.status(HttpStatus.SEE_OTHER)
                    .location(URI.create("/echo"))
                    .build();
        }

        @SporfSigned
        @PostMapping("/guarded")
        ResponseEntity<String> guarded(
                @CookieValue("XSRF-TOKEN") String expected,
                @RequestHeader(name = "X-XSRF-TOKEN", defaultValue = "") String token,
                @RequestBody String body) {
            return ResponseEntity.status(token.equals(expected) ? 200 : 403).body(body);
        }

        /** Fails after its first event, and ends after the second, which it sends to whoever has the first. */
        @SporfSigned
        @GetMapping("/events")
        SseEmitter events(@RequestHeader(name = "Last-Event-ID", defaultValue = "") String last) throws IOException {
            SseEmitter emitter = new SseEmitter();
            if (last.isEmpty()) {
                emitter.send(SseEmitter.event().id("1").reconnectTime(100).data("first"));
                emitter.completeWithError(new IOException("The source has failed"));
            } else {
                emitter.send(SseEmitter.event().data("after " + last));
                emitter.complete();
            }
            return emitter;
        }

        /** As a proxy that rewrites a body would answer. */
        @GetMapping("/altered")
        ResponseEntity<String> altered() {
            return ResponseEntity.ok()
                    .header("Unencoded-Digest", "sha-256=:" + "A".repeat(43) + "=:")
                    .body("other");
        }
    }

    private BrowserApp(TimeServer timeServer, RunningApp app, Chromium chromium) {
        this.timeServer = timeServer;
        this.app = app;
        this.chromium = chromium;
    }

    static BrowserApp start(Path directory, Duration keyLifetime) throws IOException {
        Chromium chromium = Chromium.start("--js-flags=--expose-gc");
        try {
            chromium.driver().manage().timeouts().scriptTimeout(Duration.ofMinutes(2));
            TimeServer timeServer = TimeServer.start(0, null, directory.resolve("time"));
            RunningApp app = RunningApp.start(
                    directory,
                    Routes.class,
                    "sporf.time.url=" + timeServer.url(),
                    "sporf.keys.lifetime=" + keyLifetime,
                    "sporf.epoch.refresh=500ms");
            return new BrowserApp(timeServer, app, chromium);
        } catch (IOException | RuntimeException e) {
            chromium.close();
            throw e;
        }
    }

    /** Opens a new page, without cookies. The application is at 127.0.0.1, so localhost is another origin. */
    void open(String host) {
        chromium.open(URI.create("http://" + host + ":" + app.url("").getPort() + "/page"));
        chromium.driver().manage().deleteAllCookies();
    }

    /** Runs a script in a page under this policy, which has itself imported sporf.js as {@code sporf}. */
    Object runUnder(String csp, String script) {
        chromium.open(app.url("/importing?csp=" + URLEncoder.encode(csp, UTF_8)));
        return chromium.run(script);
    }

    void clearCache() {
        chromium.driver().executeCdpCommand("Network.clearBrowserCache", Map.of());
    }

    URI url() {
        return app.url("/");
    }

    Object run(String script) {
        return chromium.run(
                PRELUDE + script, app.url("").toString(), timeServer.url().toString());
    }

    /** Runs a script in a new page of another application, with that one's policy as {@code args[2]}. */
    Object visit(URI other, String policy, String script) {
        chromium.open(other.resolve("/page"));
        return chromium.run(PRELUDE + script, other.toString(), "", policy);
    }

    /** Enters made-up code in the application log, and waits until a quote holds it. */
    void measure(String prefix, int entries) throws Exception {
        Sporf sporf = app.context().getBean(Sporf.class);
        long before =
                app.identity().epoch().attestation().log(LogName.APPLICATION).count();
        for (int entry = 0; entry < entries; entry++) {
            sporf.measure(prefix + entry, new byte[] {1});
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> app.identity()
                                .epoch()
                                .attestation()
                                .log(LogName.APPLICATION)
                                .count()
                        >= before + entries);
    }

    @Override
    public void close() {
        chromium.close();
        app.close();
        timeServer.close();
    }
}
