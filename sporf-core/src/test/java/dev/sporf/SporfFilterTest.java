package dev.sporf;

import static dev.sporf.Wire.NONCE;
import static dev.sporf.Wire.header;
import static dev.sporf.Wire.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.servlet.body.BodyListener;
import dev.sporf.testing.TestServer;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plain filter on Tomcat, without Spring. */
class SporfFilterTest {
    private static final int MAX_BODY = 1 << 20;

    private static TestServer server;
    private static Wire wire;

    private final AtomicBoolean handled = new AtomicBoolean();

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        server = TestServer.start(
                directory, TestServer.settings(directory).maxBodySize(MAX_BODY).build());
        wire = new Wire(server);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @AfterEach
    void nothingIsLeftInsideTheGate() {
        await().pollDelay(Duration.ZERO)
                .until(() -> server.sporf().frontend().gate().inside() == 0);
    }

    @BeforeEach
    void echo() {
        server.handle((request, response) -> {
            handled.set(true);
            response.setContentType("text/plain; charset=utf-8");
            request.getInputStream().transferTo(response.getOutputStream());
        });
    }

    @Test
    void coversWhatTheProtocolRequires() throws Exception {
        server.handle((request, response) -> {
            response.setStatus(201);
            response.setContentType("text/plain");
            response.setHeader("Location", "/api/日本");
            response.setHeader("Content-Disposition", "attachment; filename=\"é.txt\"");
        });
        var response = wire.verified(wire.send(
                "POST",
                "/api/a%20b;v=1?q=%C3%A9+x",
                new byte[] {1},
                "Sporf-Nonce",
                NONCE,
                "Content-Type",
                "a/b",
                "Content-Digest",
                Wire.digest(new byte[] {1}),
                "Test-User",
                "a b@c"));

        assertThat(header(response, "Signature-Input"))
                .startsWith(
                        "sporf=(\"@status\" \"unencoded-digest\" \"content-type\" \"content-disposition\" \"location\""
                                + " \"sporf-subject\" \"sporf-unbound\""
                                + " \"@method\";req \"@authority\";req \"@path\";req \"@query\";req"
                                + " \"sporf-nonce\";req \"content-digest\";req \"content-type\";req);created=")
                .endsWith(";alg=\"ecdsa-p256-sha256\";tag=\"sporf-1\"");
        assertThat(header(response, "Sporf-Subject")).isEqualTo("a%20b%40c");
        assertThat(header(response, "Cache-Control")).isEqualTo("no-store");
        assertThat(header(response, "X-Attest-URL")).matches("/sporf/v1/seals/[0-9a-f]{32}\\?leaf=\\d+");
    }

    @Test
    void leavesOtherRoutesAlone() throws Exception {
        var response = wire.send("POST", "/plain/x", new byte[] {'a'}, "Sporf-Nonce", "bad");

        assertThat(text(response)).isEqualTo("a");
        assertThat(header(response, "Signature")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"HEAD, 200", "GET, 204", "GET, 205"})
    void aResponseWithoutABodyHasNoDigest(String method, int status) throws Exception {
        server.handle((request, response) -> {
            response.setStatus(status);
            response.setContentType("text/plain");
            response.getWriter().print("dropped");
        });
        var response = wire.verified(wire.send(method, "/api/x", new byte[0]));

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).isEmpty();
    }

    @Test
    void a304CarriesNoneOfOurFields() throws Exception {
        server.handle(
                (request, response) -> response.setStatus(request.getHeader("If-None-Match") == null ? 200 : 304));

        var revalidated = wire.get("/api/x", "If-None-Match", "\"1\"", "Test-User", "ann");
        assertThat(revalidated.statusCode()).isEqualTo(304);
        assertThat(revalidated.headers().map()).containsOnlyKeys("date", "vary");
        assertThat(wire.verified(wire.get("/api/x", "If-None-Match", "\"1\"", "Sporf-Nonce", NONCE))
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void aSharedCacheLearnsNoUsersNameAndServesNoVerifier() throws Exception {
        server.handle((request, response) -> response.setHeader("Cache-Control", "public, max-age=60"));
        var response = wire.verified(wire.get("/api/x", "Test-User", "ann"));

        assertThat(header(response, "Cache-Control")).isEqualTo("public, max-age=60");
        assertThat(header(response, "Sporf-Subject")).isNull();
        assertThat(header(response, "Vary")).isEqualTo("Sporf-Nonce");
    }

    @ParameterizedTest
    @CsvSource({
        "Content-Digest, sha-256=:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=:, does not match",
        "Content-Digest, md5=:AAAA:, must hold a sha-256",
        "Content-Digest, ???, must hold a sha-256",
        "Sporf-Nonce, 0123456789abcdef, needs a Content-Digest",
        "Sporf-Nonce, 0123456789abcde, 16 to 64",
        "Sporf-Nonce, 0123456789abcde+, 16 to 64"
    })
    void refusesABadRequestBeforeItsHandler(String name, String value, String cause) throws Exception {
        var response = wire.verified(wire.send("POST", "/api/x", new byte[] {1}, name, value));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(text(response)).contains(cause);
        assertThat(handled).isFalse();
    }

    @Test
    void aCheckedBodyStillReachesItsHandler() throws Exception {
        byte[] body = new byte[MAX_BODY];
        new Random(1).nextBytes(body);

        assertThat(wire.verified(wire.post("/api/x", "a/b", body)).body()).isEqualTo(body);
    }

    @Test
    void aRequestPastTheLimitIsRefused() throws Exception {
        var response = wire.verified(wire.post("/api/x", "a/b", new byte[MAX_BODY + 1]));

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(handled).isFalse();
    }

    @Test
    void aCheckedFormStillHasItsParameters() throws Exception {
        server.handle(
                (request, response) -> response.getWriter().print(Arrays.toString(request.getParameterValues("a"))));

        var form = wire.post("/api/x?a=1", "application/x-www-form-urlencoded", "a=2+3&a=%26".getBytes(UTF_8));
        assertThat(text(wire.verified(form))).isEqualTo("[1, 2 3, &]");
        var broken = wire.post("/api/x", "application/x-www-form-urlencoded", "a=%zz".getBytes(UTF_8));
        assertThat(wire.verified(broken).statusCode()).isEqualTo(400);
    }

    @Test
    void aResponsePastTheLimitIsAClear500() throws Exception {
        server.handle((request, response) -> {
            response.setHeader("Set-Cookie", "kept=1");
            while (request.getMethod().equals("GET")) {
                response.getOutputStream().write(new byte[8192]);
            }
        });
        var response = wire.verified(wire.get("/api/x"));

        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(text(response)).contains("sporf.max-body-size");
        assertThat(header(response, "Set-Cookie")).isEqualTo("kept=1");
    }

    @Test
    void aStreamOfAnythingButEventsIsRefusedAtItsFirstFlush() throws Exception {
        server.handle((request, response) -> {
            response.setContentType("application/stream+json");
            response.flushBuffer();
            handled.set(true);
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).contains("it is a stream");
        assertThat(handled).isFalse();
    }

    @Test
    void signsErrorPagesForTheRequestThatWasMade() throws Exception {
        server.handle((request, response) -> {
            response.getOutputStream().write('x');
            if (request.getParameter("throw") != null) {
                throw new ServletException("on purpose");
            }
            response.sendError(418);
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("error page");
        assertThat(wire.verified(wire.get("/api/x?throw")).statusCode()).isEqualTo(500);
        assertThat(header(wire.get("/plain/x"), "Signature")).isNull();
    }

    @Test
    void signsRedirectsAndForwards() throws Exception {
        server.handle((request, response) -> {
            switch (request.getPathInfo()) {
                case "/redirect" -> response.sendRedirect("/elsewhere");
                case "/forward" -> request.getRequestDispatcher("/plain/target").forward(request, response);
                default -> response.getWriter().print("target");
            }
        });

        assertThat(header(wire.verified(wire.get("/api/redirect")), "Location")).isEqualTo("/elsewhere");
        assertThat(text(wire.verified(wire.get("/api/forward")))).isEqualTo("target");
    }

    @Test
    void signsWhatAnotherThreadCompletes() throws Exception {
        server.handle((request, response) -> {
            AsyncContext async = request.startAsync();
            PrintWriter writer = async.getResponse().getWriter();
            async.start(() -> {
                writer.print("late");
                async.complete();
            });
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("late");
    }

    @Test
    void aWriterEndsItsTextInAStatefulCharset() throws Exception {
        server.handle((request, response) -> {
            response.setContentType("text/plain;charset=ISO-2022-JP");
            response.getWriter().print("日本");
        });

        assertThat(wire.verified(wire.get("/api/x")).body()).isEqualTo("日本".getBytes("ISO-2022-JP"));
    }

    @Test
    void aFilterMayStillFlushAfterAForward() throws Exception {
        CompletableFuture<Boolean> committed = new CompletableFuture<>();
        server.handle((request, response) -> {
            if (request.getDispatcherType() == DispatcherType.FORWARD) {
                response.getWriter().print("target");
                return;
            }
            request.getRequestDispatcher("/plain/target").forward(request, response);
            response.flushBuffer();
            committed.complete(response.isCommitted());
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("target");
        assertThat(committed).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(true);
    }

    @Test
    void anErrorIsNotSignedTogetherWithWhatWasWrittenBeforeIt() throws Exception {
        server.handle((request, response) -> {
            response.getOutputStream().print("partial");
            response.flushBuffer();
            throw new AssertionError("on purpose");
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("error page");
    }

    @Test
    void aTimeOutThatNobodyAnswersEndsOnTheErrorPage() throws Exception {
        server.handle((request, response) -> {
            request.startAsync().setTimeout(1);
            response.getOutputStream().print("partial");
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("error page");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBodyThatATimeOutCutShortIsNotSignedAsWhole(boolean flushed) throws Exception {
        server.handle((request, response) -> {
            PrintWriter writer = response.getWriter();
            writer.print("partial");
            if (flushed) {
                writer.flush();
            }
            onTimeOut(request, () -> {
                if (!flushed) {
                    onAnotherThread(() -> writer.print(" and the rest"));
                }
            });
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).contains("timed out part of the way");
    }

    @Test
    void aHandlerThatOutlivesItsTimeOutCannotTouchTheAnswer() throws Exception {
        server.handle((request, response) -> {
            PrintWriter writer = response.getWriter();
            onTimeOut(request, () -> {
                response.setStatus(503);
                writer.print("timed ");
                onAnotherThread(() -> {
                    response.setStatus(200);
                    writer.print("stray");
                    request.getAsyncContext().complete();
                });
                writer.print("out");
            });
        });
        var response = wire.verified(wire.get("/api/x"));

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(text(response)).isEqualTo("timed out");
    }

    @Test
    void asyncOnTheContainersOwnRequestIsNotSignedEarly() throws Exception {
        server.handle((request, response) -> {
            if (request.getDispatcherType() == DispatcherType.ASYNC) {
                response.getWriter().print("late");
            } else {
                ((ServletRequestWrapper) request).getRequest().startAsync().dispatch();
            }
        });

        assertThat(text(wire.verified(wire.get("/api/x")))).isEqualTo("late");
    }

    @Test
    void aFilterThatIsRegisteredByHandNamesAnEarlierRead() throws Exception {
        Filter filter = SporfFilter.builder(server.sporf()).build();
        server.handle((request, response) -> {
            // As if there were no listener.
            new BodyListener().requestDestroyed(new ServletRequestEvent(request.getServletContext(), request));
            Collections.list(request.getAttributeNames()).forEach(request::removeAttribute);
            assertThat(request.getParameter("a")).isEqualTo("1");
            filter.doFilter(request, response, (in, out) -> handled.set(true));
        });
        var response = wire.post("/plain/x", "application/x-www-form-urlencoded", "a=1".getBytes(UTF_8));

        assertThat(response.statusCode()).isEqualTo(500);
        assertThat(text(response)).contains("an earlier filter");
        assertThat(handled).isFalse();
    }

    @Test
    void aConnectionsNextRequestOwesNothingToTheLast() throws Exception {
        server.handle((request, response) -> {
            if (request.getQueryString() == null) {
                request.getInputStream().transferTo(response.getOutputStream());
            }
        });
        wire.verified(wire.post("/api/x?unread", "text/plain", "first".getBytes(UTF_8)));

        assertThat(text(wire.send("POST", "/plain/x", "second".getBytes(UTF_8))))
                .isEqualTo("second");
    }

    @Test
    void aTextThatGoesUnsignedLosesNothing(@TempDir Path directory) throws Exception {
        SporfSettings settings = TestServer.settings(directory)
                .maxBodySize(10_000)
                .onFailure(OnFailure.UNSIGNED)
                .build();
        String body = "0123456789".repeat(2000);
        try (TestServer lenient = TestServer.start(directory, settings)) {
            lenient.handle((request, response) -> response.getWriter().print(body));
            var response = new Wire(lenient).get("/api/x");

            assertThat(header(response, "Signature")).isNull();
            assertThat(text(response)).isEqualTo(body);
        }
    }

    @Test
    void hashesABodyWithoutItsHandlersGzip() throws Exception {
        server.handle((request, response) -> {
            response.setHeader("Content-Encoding", request.getParameter("coding"));
            try (OutputStream gzip = new GZIPOutputStream(response.getOutputStream())) {
                gzip.write('a');
            }
        });

        wire.verified(wire.get("/api/x?coding=gzip"), server.url("/api/x?coding=gzip"), new byte[] {'a'});
        assertThat(text(wire.verified(wire.get("/api/x?coding=br")))).contains("not Content-Encoding br");
    }

    private static void onAnotherThread(Runnable task) {
        CompletableFuture.runAsync(task).join();
    }

    /** Goes async, and at the time-out runs the task and completes. */
    private static void onTimeOut(HttpServletRequest request, Runnable task) {
        AsyncContext async = request.startAsync();
        async.setTimeout(1);
        async.addListener(new AsyncListener() {
            @Override
            public void onTimeout(AsyncEvent event) {
                task.run();
                async.complete();
            }

            @Override
            public void onComplete(AsyncEvent event) {}

            @Override
            public void onError(AsyncEvent event) {}

            @Override
            public void onStartAsync(AsyncEvent event) {}
        });
    }
}
