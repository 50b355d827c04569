package dev.sporf.verifier.faults;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Clients on a connection each, who all ask for the seal of one new response. */
final class Crowd implements AutoCloseable {
    // Within Tomcat's backlog, past which a connection waits a second for its next try.
    private static final int WAVE = 50;

    private final TestServer server;
    private final URI seal;
    private final List<Socket> sockets = new ArrayList<>();

    Crowd(TestServer server) throws IOException, InterruptedException {
        this.server = server;
        HttpResponse<Void> response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(server.url("/api/crowd")).build(), HttpResponse.BodyHandlers.discarding());
        this.seal = server.url(response.headers().firstValue("X-Attest-URL").orElseThrow());
    }

    void growTo(int size) throws IOException {
        while (sockets.size() < size) {
            for (int i = 0; i < WAVE; i++) {
                ask();
            }
            Trial.soon().until(this::isLastWaveIn);
        }
    }

    /** Waits for every answer, and counts them by status. */
    Map<Integer, Integer> answers() throws IOException {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (Socket socket : sockets) {
            String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), US_ASCII);
            counts.merge(Integer.valueOf(start.substring("HTTP/1.1 ".length())), 1, Integer::sum);
        }
        return counts;
    }

    /** Resets every connection. */
    void vanish() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        vanish();
    }

    private void ask() throws IOException {
        Socket socket = new Socket(seal.getHost(), seal.getPort());
        sockets.add(socket);
        socket.setSoLinger(true, 0);
        socket.setSoTimeout(30_000);
        String request = "GET " + seal.getRawPath() + "?" + seal.getRawQuery() + " HTTP/1.1\r\nHost: test\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
    }

    private boolean isLastWaveIn() throws IOException {
        for (Socket socket : sockets.subList(sockets.size() - WAVE, sockets.size())) {
            if (socket.getInputStream().available() > 0) {
                return true;
            }
        }
        return server.sporf().status().waitingForSeal() >= sockets.size();
    }
}
