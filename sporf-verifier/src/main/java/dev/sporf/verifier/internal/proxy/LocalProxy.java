package dev.sporf.verifier.internal.proxy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.wire.JsonObject;
import dev.sporf.internal.wire.Text;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Listens on loopback, and chooses each request's route. */
public final class LocalProxy implements AutoCloseable {
    /** The proxy's own page. */
    public static final String STATUS_PATH = "/.sporf-proxy";

    private static final int MAX_REQUESTS = 128;

    /** The JDK's server has no other way to be told. Without the first, each response waits 40 ms for an ACK. */
    private static final Map<String, String> SERVER_PROPERTIES = Map.of(
            "sun.net.httpserver.nodelay", "true",
            "sun.net.httpserver.maxReqTime", "60",
            "jdk.httpserver.maxConnections", "1024");

    private final ProxySettings settings;
    private final Target upstream;
    private final HttpServer server;
    private final List<String> authorities;
    private final Subjects subjects;
    private final SealLedger ledger;
    private final ProofRoute proofs;
    private final SiteRoute site;
    private final Semaphore places = new Semaphore(MAX_REQUESTS);

    // The threads beyond the places read heads and send refusals. Past those, a connection is closed.
    private final ExecutorService threads =
            new ThreadPoolExecutor(0, 2 * MAX_REQUESTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    private LocalProxy(ProxySettings settings, HttpServer server) {
        this.settings = settings;
        this.upstream = Target.of(settings.upstream());
        this.server = server;
        String ownName = settings.upstream().getHost().replaceAll("[^A-Za-z0-9]", "-") + ".localhost";
        this.authorities = Stream.of("127.0.0.1", "localhost", ownName)
                .map(host ->
                        Protocol.authority("http", host, server.getAddress().getPort()))
                .toList();
        this.subjects = new Subjects(settings.subject(), settings.notes(), settings.warnings());
        this.ledger = new SealLedger(settings.client().relay(), settings.warnings());
        Http http = new Http(Http.newClient(), Clock.systemUTC(), settings.puzzles());
        this.proofs = new ProofRoute(http, upstream, settings.maxBodySize());
        this.site = new SiteRoute(settings, upstream, ledger, subjects);
    }

    public static LocalProxy start(ProxySettings settings) throws IOException {
        SERVER_PROPERTIES.forEach(System.getProperties()::putIfAbsent);
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, settings.port()), MAX_REQUESTS);
        LocalProxy proxy = new LocalProxy(settings, server);
        proxy.threads.execute(proxy.ledger);
        server.createContext("/", proxy::handle);
        server.setExecutor(proxy.threads);
        server.start();
        return proxy;
    }

    /** The upstream's URL, as it is reached through the proxy. */
    public URI url() {
        return URI.create("http://" + authorities.get(0) + upstream.path());
    }

    /** The same under a host name of its own. Cookies ignore ports, so 127.0.0.1 shares them with every local server. */
    public String browserUrl() {
        return "http://" + authorities.get(authorities.size() - 1) + upstream.path();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** An exception makes the server break the connection. */
    private void handle(HttpExchange exchange) throws IOException {
        try {
            route(LocalRequest.admit(exchange, authorities));
        } catch (Refusal refusal) {
            refuse(exchange, refusal);
        } catch (RuntimeException e) {
            refuse(exchange, Refusal.unavailable("a fault in the verifier: " + Text.printable(e.toString())));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new IOException("The proxy is stopping", stopping);
        }
    }

    private void route(LocalRequest request) throws IOException, Refusal, InterruptedException {
        if (request.path().equals(STATUS_PATH)) {
            showStatus(request.exchange());
            return;
        }
        if (request.path().equals("/favicon.ico") && !upstream.path().equals("/")) {
            // Browsers ask by themselves. Outside the application nothing can sign the answer, and a warning would
            // mislead.
            Pages.refuse(request.exchange(), Refusal.notSent(404, "The icon is outside " + upstream.path() + "."));
            return;
        }
        if (!places.tryAcquire()) {
            throw Refusal.notSent(503, "The proxy already has " + MAX_REQUESTS + " requests under way.");
        }
        try {
            if (proofs.takes(request)) {
                proofs.relay(request);
            } else {
                site.relay(request);
            }
        } finally {
            places.release();
        }
    }

    private void refuse(HttpExchange exchange, Refusal refusal) throws IOException {
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        settings.warnings().accept(Text.printable(request) + ": " + refusal.summary());
        if (exchange.getResponseCode() > 0) {
            throw new IOException("The stream is cut", refusal);
        }
        Pages.refuse(exchange, refusal);
    }

    private void showStatus(HttpExchange exchange) throws IOException {
        Subjects.Seen seen = subjects.seen();
        int unsealed = ledger.unsealed();
        List<String> sentences = new ArrayList<>(List.of(
                "It verifies " + upstream.url() + ", and passes a response on once that is " + settings.until() + ".",
                seen.describe()));
        sentences.add(ledger.failure().orElse("Signatures that wait for their seal: " + unsealed + "."));
        JsonObject facts = new JsonObject()
                .put("upstream", upstream.url())
                .put("until", settings.until().toString())
                .put("subject", seen.current().orElse(null))
                .put("previousSubject", seen.previous().orElse(null))
                .put("unsealed", unsealed)
                .put("failure", ledger.failure().orElse(null));
        Pages.status(exchange, sentences, facts);
    }
}
