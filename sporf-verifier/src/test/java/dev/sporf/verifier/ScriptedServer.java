package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.proof.DenseSealWriter;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.resource.Query;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.verifier.internal.message.Fields;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Serves a {@link Site} on loopback. A test may replace any answer, and sees every request. */
final class ScriptedServer implements AutoCloseable {
    static final String KEYS = "/sporf/v1/keys/";
    static final String SEALS = "/sporf/v1/seals/";
    static final String LOGS = "/sporf/v1/measurements/";

    record Seen(String method, String target, Fields fields) {}

    final Site site;
    volatile Consumer<Draft> onDraft = draft -> {};
    volatile boolean knowsDenseSeals = true;

    private final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Map<String, HttpHandler> scripts = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final HttpServer server;

    ScriptedServer(Site site) throws IOException {
        // Without it, each answer waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.site = site;
        site.enter(site.key(7));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::dispatch);
        server.setExecutor(threads);
        server.start();
    }

    String authority() {
        return "localhost:" + server.getAddress().getPort();
    }

    HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create("http://" + authority() + target));
    }

    /** Answers requests under a prefix with this handler. */
    void script(String prefix, HttpHandler handler) {
        scripts.put(prefix, handler);
    }

    /** Answers only the next such request with it. */
    void once(String prefix, HttpHandler handler) {
        script(prefix, exchange -> {
            scripts.remove(prefix);
            handler.handle(exchange);
        });
    }

    List<Seen> seen(String prefix) {
        return seen.stream()
                .filter(request -> request.target().startsWith(prefix))
                .toList();
    }

    /** Holds a handler until the test is over. */
    void stall() {
        waitFor(closed);
    }

    static void waitFor(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static void answer(HttpExchange exchange, int status, String body) throws IOException {
        answer(exchange, status, body.getBytes(UTF_8));
    }

    static void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    static List<Long> numbers(HttpExchange exchange) {
        return Stream.of(exchange.getRequestURI().getQuery().split("&"))
                .filter(pair -> !pair.startsWith("have="))
                .map(pair -> Long.valueOf(pair.substring(pair.indexOf('=') + 1)))
                .toList();
    }

    void honestly(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getRawPath();
        if (path.startsWith(KEYS)) {
            answer(exchange, 200, site.keyProof().toJson().toString());
        } else if (path.startsWith(SEALS) && knowsDenseSeals) {
            Query query = new Query(exchange.getRequestURI().getRawQuery());
            EpochName had = new Resource.OfSeal(site.web.run, query).had().orElseThrow();
            answer(exchange, 200, new DenseSealWriter().write(site.denseSeal(numbers(exchange)), had));
        } else if (path.startsWith(SEALS)) {
            answer(exchange, 200, site.seal(numbers(exchange)).toJson().toString());
        } else if (path.startsWith(LOGS)) {
            Host host = path.contains(site.web.run.hex()) ? site.web : site.clock;
            List<LogEntry> log = path.endsWith("/ima") ? host.ima : host.application;
            log = path.endsWith("/boot") ? host.boot.stream().toList() : log;
            List<Long> range = numbers(exchange);
            answer(
                    exchange,
                    200,
                    Host.encode(
                            log.stream().limit(range.get(1)).skip(range.get(0)).toList()));
        } else {
            signed(exchange, onDraft);
        }
    }

    void signed(HttpExchange exchange, Consumer<Draft> change) throws IOException {
        URI uri = exchange.getRequestURI();
        String query = "?" + Objects.requireNonNullElse(uri.getRawQuery(), "");
        Draft draft = new Draft(site.key(7).id(), exchange.getRequestMethod(), authority(), uri.getRawPath(), query);
        draft.body("hello" + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Fields fields = Fields.of(exchange.getRequestHeaders());
        for (String name : List.of("sporf-nonce", "sporf-bind", "content-digest", "content-type")) {
            fields.find(name).ifPresent(value -> draft.requestField(name, value));
        }
        fields.find("sporf-bind").ifPresent(any -> draft.field("sporf-unbound", "fields=()"));
        change.accept(draft);
        draft.signAt(site);
        draft.responseFields.forEach(exchange.getResponseHeaders()::set);
        answer(exchange, draft.status, draft.body);
    }

    private void dispatch(HttpExchange exchange) throws IOException {
        String target = exchange.getRequestURI().toString();
        seen.add(new Seen(exchange.getRequestMethod(), target, Fields.of(exchange.getRequestHeaders())));
        scripts.entrySet().stream()
                .filter(script -> target.startsWith(script.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(this::honestly)
                .handle(exchange);
        exchange.close();
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
        threads.shutdownNow();
    }
}
