package dev.sporf.verifier.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Passes on a time server's answers, late or spoilt if told to. */
final class TimeRelay implements AutoCloseable {
    private final HttpServer listener =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final URI timeServer;
    private volatile CompletableFuture<Boolean> release = CompletableFuture.completedFuture(true);
    private volatile boolean spoiling;
    private int spoilt;

    TimeRelay(URI timeServer) throws IOException {
        this.timeServer = timeServer;
        listener.createContext("/", this::relay);
        listener.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + listener.getAddress().getPort());
    }

    void hold() {
        release = new CompletableFuture<>();
    }

    /** From now on, every other answer is no JSON, and the rest have a time that was not quoted. */
    void spoil() {
        spoiling = true;
    }

    void mend() {
        spoiling = false;
        release.complete(true);
    }

    @Override
    public void close() {
        mend();
        listener.stop(0);
    }

    private void relay(HttpExchange exchange) throws IOException {
        try (exchange;
                InputStream in =
                        timeServer.resolve(exchange.getRequestURI()).toURL().openStream()) {
            byte[] answer = in.readAllBytes();
            release.join();
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(spoiling ? spoilt(answer) : answer);
        }
    }

    private byte[] spoilt(byte[] answer) {
        String forged = new String(answer, UTF_8).replaceFirst("(\"unixMillis\": ?)1", "$12");
        return (spoilt++ % 2 == 0 ? forged : "<html>").getBytes(UTF_8);
    }
}
