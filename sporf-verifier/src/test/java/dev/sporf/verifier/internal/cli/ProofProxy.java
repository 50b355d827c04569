package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Passes bodiless requests on as they are, but for those that it answers itself. */
final class ProofProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final URI upstream;
    private final Predicate<String> intercepted;
    private final int status;

    /** Answers with the status and no body when a request's head matches. */
    ProofProxy(URI upstream, Predicate<String> intercepted, int status) throws IOException {
        this.upstream = upstream;
        this.intercepted = intercepted;
        this.status = status;
        new Thread(this::serve, "proof-proxy").start();
    }

    String url(String path) {
        return "http://127.0.0.1:" + listener.getLocalPort() + path;
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket client = listener.accept()) {
                relay(client);
            } catch (IOException expected) {
                // The listener was closed, or the client has left.
            }
        }
    }

    private void relay(Socket client) throws IOException {
        String head = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .collect(Collectors.joining("\r\n"));
        if (intercepted.test(head)) {
            String answer = "HTTP/1.1 " + status + " \r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
            client.getOutputStream().write(answer.getBytes(US_ASCII));
            return;
        }
        try (Socket server = new Socket(upstream.getHost(), upstream.getPort())) {
            server.getOutputStream().write((head + "\r\nConnection: close\r\n\r\n").getBytes(US_ASCII));
            server.getInputStream().transferTo(client.getOutputStream());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
