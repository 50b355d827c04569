package dev.sporf.verifier.internal.proxy;

import dev.sporf.SporfSettings;
import dev.sporf.StaticFiles;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real server, a liar in front of it, and proxies in front of that. */
final class ProxiedSite implements AutoCloseable {
    static final int MAX_BODY = 100_000;

    final List<String> said = new CopyOnWriteArrayList<>();
    final TestServer server;
    final TamperingRelay liar;
    final Policy policy;

    private final List<LocalProxy> proxies = new ArrayList<>();

    ProxiedSite(Path directory, SporfSettings.Builder settings) throws IOException, VerificationException {
        Path files = Files.createDirectories(directory.resolve("www"));
        Files.writeString(files.resolve("app.js"), "run();");
        Files.writeString(files.resolve("page.html"), "<p>Hello");
        server = TestServer.start(directory, settings.build(), (context, sporf) -> {
                    context.addServlet("default", "org.apache.catalina.servlets.DefaultServlet")
                            .addMapping("/");
                    StaticFiles.builder(sporf)
                            .directory("/", files)
                            .contentTypes(path -> path.endsWith(".js") ? "text/javascript" : "text/html")
                            .install(context);
                })
                .handle(ProxiedSite::answer);
        liar = new TamperingRelay(server.url("/"));
        policy = Policy.trustOnFirstUse(server.url("")).withAnyOrigin();
    }

    Curl proxy(State until) throws IOException {
        return proxy(liar.url(), SporfClient.of(policy), until, Optional.empty());
    }

    Curl proxy(URI upstream, SporfClient client, State until, Optional<String> subject) throws IOException {
        LocalProxy proxy = LocalProxy.start(new ProxySettings(
                upstream, 0, () -> client, PuzzleSolver.DEFAULT, until, subject, MAX_BODY, said::add, said::add));
        proxies.add(proxy);
        return new Curl(proxy.url());
    }

    /** Where the seals of the present run are. */
    String sealsPath() {
        String url = new Curl(liar.url()).get("/api/bare").field("X-Attest-URL").get(0);
        return URI.create(url).getPath();
    }

    /** Stops the proxies and the lies. */
    void reset() {
        proxies.forEach(LocalProxy::close);
        proxies.clear();
        liar.behave();
        said.clear();
    }

    @Override
    public void close() throws IOException {
        reset();
        liar.close();
        server.close();
    }

    private static void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        switch (Objects.requireNonNullElse(request.getPathInfo(), "")) {
            case "/page" -> page(request, response);
            case "/redirect" -> response.sendRedirect(request.getParameter("to"));
            case "/events" -> events(response);
            case "/refusal" -> {
                response.setStatus(409);
                response.setHeader("Sporf-Verdict", "refused");
                response.getWriter().print("{\"verdict\": \"refused\", \"sent\": false}");
            }
            case "/echo" -> {
                for (String name : Collections.list(request.getHeaderNames())) {
                    response.getWriter().println(name.toLowerCase(Locale.ROOT) + "=" + request.getHeader(name));
                }
                request.getReader().transferTo(response.getWriter());
            }
            default -> response.getWriter().print("hello");
        }
    }

    private static void page(HttpServletRequest request, HttpServletResponse response) throws IOException {
        var unused = request.getSession();
        response.addCookie(new Cookie("theme", "dark"));
        response.addHeader("Set-Cookie", "seen=1; Domain=shop.example; Expires=Fri, 01 Jan 2100 00:00:00 GMT; Secure");
        response.addHeader("Content-Security-Policy", "default-src\n'none'");
        response.addHeader("Content-Security-Policy", "sandbox");
        response.setHeader("X-Own", "caf\u00e9");
        response.setHeader("Cache-Control", "max-age=3600");
        response.setHeader("ETag", "\"1\"");
        response.setContentType("text/html");
        response.getWriter().print("<p>Page");
    }

    private static void events(HttpServletResponse response) throws IOException {
        response.setContentType("text/event-stream");
        response.addCookie(new Cookie("stream", "open"));
        response.getWriter().print("data:first\n\ndata:second\n\n");
        response.flushBuffer();
    }
}
