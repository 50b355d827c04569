package dev.sporf.verifier.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends a request byte for byte, on a connection of its own. */
record Curl(URI server) {
    /** The body is as it was on the wire, chunks included. */
    record Reply(int status, List<String> lines, String body) {
        List<String> field(String name) {
            return lines.stream()
                    .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
                    .map(line -> line.substring(name.length() + 1).strip())
                    .toList();
        }

        JsonValue json() {
            return Json.parse(body);
        }

        /** That of the form with which the user goes on. */
        String token() {
            assertThat(body).contains("name=\"token\"");
            return body.replaceFirst("(?s).*name=\"token\" value=\"([^\"]+).*", "$1");
        }

        Reply isRejectedAs(String reason) {
            assertThat(status).as(body).isEqualTo(502);
            assertThat(json().get("reason").text()).as(body).isEqualTo(reason);
            assertThat(json().get("sent").bool()).isTrue();
            assertThat(field("Set-Cookie")).isEmpty();
            return this;
        }

        Reply isNotSent(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            assertThat(json().get("sent").bool()).isFalse();
            return this;
        }
    }

    Reply get(String target, String... fields) {
        return send("GET " + target, "", fields);
    }

    Reply send(String methodAndTarget, String body, String... fields) {
        Stream<String> own = Stream.of("Host: " + server.getAuthority(), "Content-Length: " + body.length());
        return raw(methodAndTarget, Stream.concat(own, Stream.of(fields)).toList(), body);
    }

    Reply ownPage() {
        return atTheOwnPage("GET /", "", "Accept: text/html");
    }

    void goOn(String token) {
        atTheOwnPage("POST /", "token=" + token, "Origin: http://" + OwnPage.HOST + ":" + server.getPort());
    }

    Reply atTheOwnPage(String methodAndTarget, String body, String field) {
        String host = "Host: " + OwnPage.HOST + ":" + server.getPort();
        return raw(methodAndTarget, List.of(host, "Content-Length: " + body.length(), field), body);
    }

    Reply raw(String methodAndTarget, List<String> fields, String body) {
        String head = fields.stream().map(field -> field + "\r\n").collect(Collectors.joining());
        String request = methodAndTarget + " HTTP/1.1\r\nConnection: close\r\n" + head + "\r\n" + body;
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            String[] parts = new String(socket.getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
            int status = parts.length < 2 ? 0 : Integer.parseInt(parts[0].substring(9, 12));
            return new Reply(status, parts[0].lines().toList(), parts[parts.length - 1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
