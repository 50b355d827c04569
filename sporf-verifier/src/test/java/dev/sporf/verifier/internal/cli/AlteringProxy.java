package dev.sporf.verifier.internal.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;

/** Passes requests for JSON on to a server, and lets a test change them and their answers. */
final class AlteringProxy implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    volatile UnaryOperator<String> alterUrl = url -> url;
    volatile UnaryOperator<String> alterAnswer = json -> json;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    AlteringProxy(URI upstream) throws IOException {
        server.createContext("/", exchange -> relay(exchange, upstream));
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    static HttpResponse<String> get(String url) {
        return HTTP.sendAsync(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private void relay(HttpExchange exchange, URI upstream) throws IOException {
        try (exchange) {
            HttpResponse<String> answer = get(
                    alterUrl.apply(upstream.resolve(exchange.getRequestURI()).toString()));
            byte[] body = alterAnswer.apply(answer.body()).getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.statusCode(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
