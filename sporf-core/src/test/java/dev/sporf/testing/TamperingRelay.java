package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;

/**
 * Stands in front of a server, and passes everything on until it is told to lie. That server sees this one's host, and
 * signs for it. Paths are relative to its URL. Each lie lasts until {@link #behave}.
 */
public class TamperingRelay implements AutoCloseable {
    private static final Set<String> OF_ONE_HOP =
            Set.of("connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding", "upgrade");

    /** A response on its way to the client. A stream's body is empty here. */
    public static final class Reply {
        public int status;
        public Headers fields = new Headers();
        public byte[] body = new byte[0];

        private void become(Reply other) {
            status = other.status;
            fields.clear();
            other.fields.forEach((name, lines) -> fields.put(name, new ArrayList<>(lines)));
            body = other.body;
        }
    }

    private final Map<String, Consumer<Reply>> replyLies = new ConcurrentHashMap<>();
    private final List<Consumer<Headers>> requestLies = new CopyOnWriteArrayList<>();
    private final Map<String, Reply> lastHonest = new ConcurrentHashMap<>();
    private final List<String> seen = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final HttpClient client;
    private final URI url;
    private volatile UnaryOperator<String> streamLie = UnaryOperator.identity();

    public TamperingRelay(URI real) {
        this(real, Optional.empty());
    }

    /** With TLS, it ends that as a reverse proxy would. */
    public TamperingRelay(URI real, Optional<SSLContext> tls) {
        // With the real server as its proxy, the client keeps this server's host in each request.
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(ProxySelector.of(new InetSocketAddress(real.getHost(), real.getPort())))
                .build();
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = listen(tls);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        url = URI.create((tls.isPresent() ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort() + real.getPath());
        server.createContext("/", this::relay);
        server.setExecutor(threads);
        server.start();
    }

    /** The real server's URL, as it is reached through this one. */
    public URI url() {
        return url;
    }

    /** Each request since {@link #behave}, as "METHOD /path". */
    public List<String> requests() {
        return List.copyOf(seen);
    }

    /** Stops lying. */
    public void behave() {
        replyLies.clear();
        requestLies.clear();
        streamLie = UnaryOperator.identity();
        seen.clear();
    }

    public void stripSignatures(String path) {
        change(
                path,
                reply -> List.of("Signature", "Signature-Input", "X-Attest-URL", "Unencoded-Digest")
                        .forEach(reply.fields::remove));
    }

    /** Answers with the last honest response for this path, which must have been asked for before. */
    public void replay(String path) {
        Reply old = lastHonest.get(absolute(path));
        if (old == null) {
            throw new IllegalStateException("Nothing to replay: " + absolute(path) + " has not been asked for");
        }
        change(path, reply -> reply.become(old));
    }

    /** Removes a response's field, such as {@code Set-Cookie} or {@code Content-Security-Policy}. */
    public void stripField(String path, String name) {
        change(path, reply -> reply.fields.remove(name));
    }

    /** Adds a line to a response's field. */
    public void addField(String path, String name, String value) {
        change(path, reply -> reply.fields.add(name, value));
    }

    public void change(String path, Consumer<Reply> lie) {
        replyLies.merge(absolute(path), lie, Consumer::andThen);
    }

    public void changeRequests(Consumer<Headers> lie) {
        requestLies.add(lie);
    }

    /** Changes each piece of a stream's body as it comes. */
    public void changeStreams(UnaryOperator<String> lie) {
        streamLie = lie;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static HttpServer listen(Optional<SSLContext> tls) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        if (tls.isEmpty()) {
            return HttpServer.create(address, 0);
        }
        HttpsServer secure = HttpsServer.create(address, 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(tls.get()));
        return secure;
    }

    private String absolute(String path) {
        return url.resolve(path).getPath();
    }

    private void relay(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        seen.add(exchange.getRequestMethod() + " " + path);
        try (exchange) {
            HttpResponse<InputStream> response = client.send(forwarded(exchange), BodyHandlers.ofInputStream());
            try (InputStream body = response.body()) {
                answer(exchange, path, response, body);
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private HttpRequest forwarded(HttpExchange exchange) throws IOException {
        Headers fields = new Headers();
        copyEndToEnd(exchange.getRequestHeaders(), fields);
        requestLies.forEach(lie -> lie.accept(fields));
        byte[] body = exchange.getRequestBody().readAllBytes();
        String host = exchange.getRequestHeaders().getFirst("Host");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + host + exchange.getRequestURI()))
                .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
        fields.forEach((name, lines) -> lines.forEach(line -> request.header(name, line)));
        return request.build();
    }

    private void answer(HttpExchange exchange, String path, HttpResponse<?> response, InputStream body)
            throws IOException {
        Reply honest = new Reply();
        honest.status = response.statusCode();
        copyEndToEnd(response.headers().map(), honest.fields);
        boolean isStream =
                response.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream");
        if (!isStream) {
            honest.body = body.readAllBytes();
        }
        Reply reply = new Reply();
        reply.become(honest);
        Consumer<Reply> lie = replyLies.get(path);
        if (lie == null) {
            lastHonest.put(path, honest);
        } else {
            lie.accept(reply);
        }
        exchange.getResponseHeaders().putAll(reply.fields);
        exchange.sendResponseHeaders(reply.status, isStream ? 0 : reply.body.length == 0 ? -1 : reply.body.length);
        if (isStream) {
            pump(body, exchange.getResponseBody());
        } else if (reply.body.length > 0) {
            exchange.getResponseBody().write(reply.body);
        }
    }

    private void pump(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[8192];
        for (int read = 0; read >= 0; read = from.read(buffer)) {
            to.write(streamLie.apply(new String(buffer, 0, read, ISO_8859_1)).getBytes(ISO_8859_1));
            to.flush();
        }
    }

    private static void copyEndToEnd(Map<String, List<String>> from, Headers to) {
        from.forEach((name, lines) -> {
            if (!OF_ONE_HOP.contains(name.toLowerCase(Locale.ROOT))) {
                to.put(name, new ArrayList<>(lines));
            }
        });
    }
}
