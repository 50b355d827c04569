package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** An HTTP proxy on loopback that lets a test rearrange the blocks of a stream that has an end. */
final class StreamRelay implements AutoCloseable {
    private static final HttpClient UPSTREAM =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final AtomicInteger sealRequests = new AtomicInteger();
    volatile Consumer<List<String>> change = blocks -> {};

    private final HttpServer server;

    StreamRelay() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::relay);
        server.start();
    }

    static List<String> blocks(String body) {
        return new ArrayList<>(List.of(body.split("(?<=\n\n)")));
    }

    HttpClient client() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(ProxySelector.of(server.getAddress()))
                .build();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void relay(HttpExchange exchange) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(exchange.getRequestURI());
        exchange.getRequestHeaders()
                .getOrDefault("Sporf-nonce", List.of())
                .forEach(it -> request.header("Sporf-Nonce", it));
        if (exchange.getRequestURI().getPath().contains("/seals/")) {
            sealRequests.incrementAndGet();
        }
        HttpResponse<byte[]> response = UPSTREAM.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        byte[] body = response.body();
        if (response.headers().firstValue("Sporf-Stream").isPresent()) {
            List<String> blocks = blocks(new String(body, UTF_8));
            change.accept(blocks);
            body = String.join("", blocks).getBytes(UTF_8);
        }
        response.headers().map().forEach(exchange.getResponseHeaders()::put);
        exchange.getResponseHeaders().remove("Transfer-Encoding");
        exchange.sendResponseHeaders(response.statusCode(), body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }
}
