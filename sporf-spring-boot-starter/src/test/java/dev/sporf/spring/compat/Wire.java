package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An HTTP/1.1 exchange read from a socket, for what a client library hides or refuses to send. */
final class Wire {
    /** The heads with a 1xx status that came first. */
    final List<Head> interim = new ArrayList<>();

    final Head head;
    final String body;
    Map<String, List<String>> trailers = Map.of();

    private final String method;
    private final String target;
    private final Map<String, List<String>> nonce = new LinkedHashMap<>();

    record Head(int status, Map<String, List<String>> fields) {}

    /** Sends a second request behind it, and asserts that its answer starts just where the first's framing ends. */
    Wire(ConsumerApp app, String method, String target, String... fieldLines) throws IOException {
        this.method = method;
        this.target = target;
        List<String> lines = new ArrayList<>(List.of(fieldLines));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: " + app.url("").getAuthority());
        }
        Exchange.freshFields(new byte[0]).forEach((name, value) -> {
            nonce.put(name, List.of(value));
            lines.add(name + ": " + value);
        });
        String requests = method + " " + target + " HTTP/1.1\r\n" + String.join("\r\n", lines) + "\r\n\r\n"
                + "GET /mvc/plain/json HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
        InputStream in;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), app.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(requests.getBytes(ISO_8859_1));
            in = new ByteArrayInputStream(socket.getInputStream().readAllBytes());
        }
        Head next = readHead(in);
        for (; next.status() < 200; next = readHead(in)) {
            interim.add(next);
        }
        head = next;
        body = method.equals("HEAD") || head.status() == 204 ? "" : readBody(in);
        assertThat(readLine(in))
                .as("what follows the answer")
                .matches(field("connection").equals("close") ? "" : "HTTP/1.1 200.*");
    }

    String field(String name) {
        return String.join(", ", head.fields().getOrDefault(name, List.of()));
    }

    VerifiedResponse sealed(ConsumerApp app) throws Exception {
        Exchange exchange = Exchange.request(method, URI.create(app.url("") + target), nonce)
                .response(head.status(), head.fields(), body.getBytes(ISO_8859_1));
        return Verifier.of(app.policy()).verify(exchange).awaitSeal();
    }

    private String readBody(InputStream in) throws IOException {
        if (field("transfer-encoding").isEmpty()) {
            String length = field("content-length");
            return new String(
                    length.isEmpty() ? in.readAllBytes() : in.readNBytes(Integer.parseInt(length)), ISO_8859_1);
        }
        assertThat(field("transfer-encoding")).isEqualTo("chunked");
        assertThat(head.fields()).doesNotContainKey("content-length");
        StringBuilder chunks = new StringBuilder();
        for (int size; (size = Integer.parseInt(readLine(in), 16)) > 0; readLine(in)) {
            chunks.append(new String(in.readNBytes(size), ISO_8859_1));
        }
        trailers = readFields(in);
        return chunks.toString();
    }

    private static Head readHead(InputStream in) throws IOException {
        return new Head(Integer.parseInt(readLine(in).substring(9, 12)), readFields(in));
    }

    private static Map<String, List<String>> readFields(InputStream in) throws IOException {
        Map<String, List<String>> fields = new TreeMap<>();
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            String[] parts = line.split(":", 2);
            fields.computeIfAbsent(parts[0].toLowerCase(Locale.ROOT), name -> new ArrayList<>())
                    .add(parts[1].strip());
        }
        return fields;
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int b = in.read(); b >= 0 && b != '\n'; b = in.read()) {
            line.append((char) b);
        }
        return line.toString().strip();
    }
}
