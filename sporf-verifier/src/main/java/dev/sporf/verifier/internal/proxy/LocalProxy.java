package dev.sporf.verifier.internal.proxy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.time.Clock;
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
    /** The proxy's state, under each of its names. A browser is sent on to the {@link OwnPage}. */
    public static final String STATUS_PATH = "/.sporf-proxy";

    private static final int MAX_REQUESTS = 128;

    /** The JDK's server has no other way to be told. Without the first, each response waits 40 ms for an ACK. */
    private static final Map<String, String> SERVER_PROPERTIES = Map.of(
            "sun.net.httpserver.nodelay", "true",
            "sun.net.httpserver.maxReqTime", "60",
            "jdk.httpserver.maxConnections", "1024");

    private final ProxySettings settings;
    private final Target upstream;
    private final List<HttpServer> servers;
    private final List<String> authorities;
    private final String ownOrigin;
    private final SealLedger ledger;
    private final ProofRoute proofs;
    private final SiteRoute site;
    private final OwnPage ownPage;
    private final Semaphore places = new Semaphore(MAX_REQUESTS);

    // The threads beyond the places read heads and send refusals. Past those, a connection is closed.
    private final ExecutorService threads =
            new ThreadPoolExecutor(0, 2 * MAX_REQUESTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    private LocalProxy(ProxySettings settings, List<HttpServer> servers) {
        this.settings = settings;
        this.upstream = Target.of(settings.upstream());
        this.servers = servers;
        int port = servers.get(0).getAddress().getPort();
        this.authorities = Stream.of(
                        "127.0.0.1", "localhost", OwnPage.HOST, LocalNames.spelt(upstream), LocalNames.own(upstream))
                .map(host -> Protocol.authority("http", host, port))
                .toList();
        this.ownOrigin = "http://" + authorities.get(authorities.size() - 1);
        Subjects subjects = new Subjects(settings.subject(), settings.notes());
        this.ledger = new SealLedger(settings::relay, OwnPage.url(port), settings.warnings());
        Http http = new Http(Http.newClient(), Clock.systemUTC(), settings.puzzles());
        this.proofs = new ProofRoute(http, upstream, settings.maxBodySize());
        this.site = new SiteRoute(settings, upstream, ledger, subjects);
        this.ownPage = new OwnPage(settings, port, browserUrl(), ledger, subjects, site);
    }

    public static LocalProxy start(ProxySettings settings) throws IOException {
        SERVER_PROPERTIES.forEach(System.getProperties()::putIfAbsent);
        LocalProxy proxy = new LocalProxy(settings, listen(settings.port()));
        proxy.threads.execute(proxy.ledger);
        for (HttpServer server : proxy.servers) {
            server.createContext("/", proxy::handle);
            server.setExecutor(proxy.threads);
            server.start();
        }
        return proxy;
    }

    /** A browser tries ::1 first for a name under localhost, and whoever listened there would be the site. */
    private static List<HttpServer> listen(int port) throws IOException {
        HttpServer first =
                HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], port), MAX_REQUESTS);
        try {
            InetSocketAddress second = new InetSocketAddress(
                    InetAddress.getAllByName("::1")[0], first.getAddress().getPort());
            return NetworkInterface.getByInetAddress(second.getAddress()) == null
                    ? List.of(first)
                    : List.of(first, HttpServer.create(second, MAX_REQUESTS));
        } catch (IOException e) {
            first.start(); // Only a server that has run gives up its port.
            first.stop(0);
            throw new IOException("at ::1, which browsers try first: " + e.getMessage(), e);
        }
    }

    /** The upstream's URL, as it is reached through the proxy. */
    public URI url() {
        return URI.create("http://" + authorities.get(0) + upstream.path());
    }

    /** The same under a host name of its own. Cookies ignore ports, so 127.0.0.1 shares them with every local server. */
    public String browserUrl() {
        return ownOrigin + upstream.path();
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
    }

    /** An exception makes the server break the connection. */
    private void handle(HttpExchange exchange) throws IOException {
        try {
            route(LocalRequest.admit(exchange, authorities));
        } catch (BlockedException refusal) {
            refuse(exchange, refusal);
        } catch (RuntimeException e) {
            refuse(exchange, BlockedException.ofFault(e));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new IOException("The proxy is stopping", stopping);
        }
    }

    private void route(LocalRequest request) throws IOException, BlockedException, InterruptedException {
        if (ownPage.takes(request)) {
            ownPage.answer(request);
            return;
        }
        if (request.path().equals("/favicon.ico") && !upstream.path().equals("/")) {
            // Browsers ask by themselves. Outside the application nothing can sign the answer, and a warning would
            // mislead.
            Pages.refuse(
                    request.exchange(),
                    BlockedException.notSent(404, "The icon is outside " + upstream.path() + "."),
                    ownPage.url());
            return;
        }
        boolean isForAProof = proofs.takes(request);
        if (request.isOfABrowser() && !request.origin().equals(ownOrigin)) {
            // Under any other name, a browser would share the site's cookies with other local servers.
            Pages.redirect(request.exchange(), 307, ownOrigin + request.target());
            return;
        }
        if (!places.tryAcquire()) {
            throw BlockedException.notSent(503, "The proxy already has " + MAX_REQUESTS + " requests under way.");
        }
        try {
            if (isForAProof) {
                proofs.relay(request);
            } else {
                site.relay(request);
            }
        } finally {
            places.release();
        }
    }

    private void refuse(HttpExchange exchange, BlockedException refusal) throws IOException {
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        String line = Text.printable(request) + ": " + refusal.summary();
        settings.warnings().accept(line);
        ownPage.noteBlocked(line);
        if (exchange.getResponseCode() > 0) {
            throw new IOException("The stream is cut", refusal);
        }
        Pages.refuse(exchange, refusal, ownPage.url());
    }
}
