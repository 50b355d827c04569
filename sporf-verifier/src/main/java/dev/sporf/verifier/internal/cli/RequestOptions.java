package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A request, spelt as for curl. */
final class RequestOptions {
    private static final int MAX_BODY_BYTES = 64 << 20;
    private static final String FORM = "application/x-www-form-urlencoded";

    @Parameters(paramLabel = "URL", description = "What to fetch. Redirects are verified, and not followed.")
    String url = "";

    @Option(
            names = {"-X", "--request"},
            paramLabel = "METHOD",
            description = "Default: GET, or POST with -d.")
    @Nullable
    String method;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "A request header. Repeatable.")
    List<String> headers = new ArrayList<>();

    @Option(
            names = {"-d", "--data", "--data-binary"},
            paramLabel = "DATA",
            description = "The request's body: text, @FILE, or @- for standard input. Several are joined with &.")
    List<String> data = new ArrayList<>();

    HttpRequest toRequest(InputStream stdin) {
        HttpRequest.Builder request = HttpRequest.newBuilder(Inputs.url(url));
        headers.forEach(header -> addHeader(request, "-H", header));
        if (!data.isEmpty()
                && request.build().headers().firstValue("Content-Type").isEmpty()) {
            request.header("Content-Type", FORM);
        }
        String verb = Objects.requireNonNullElse(method, data.isEmpty() ? "GET" : "POST");
        HttpRequest.BodyPublisher body = data.isEmpty()
                ? HttpRequest.BodyPublishers.noBody()
                : HttpRequest.BodyPublishers.ofByteArray(body(stdin));
        try {
            return request.method(verb, body).build();
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, "-X: cannot send the method \"" + Text.printable(verb) + "\"", e);
        }
    }

    // A value may be a credential, so no message repeats one.
    static void addHeader(HttpRequest.Builder request, String option, String header) {
        int colon = header.indexOf(':');
        if (colon < 1) {
            throw Failure.usage(option + " takes 'Name: value', with a colon");
        }
        String name = header.substring(0, colon);
        try {
            request.header(name, header.substring(colon + 1).strip());
        } catch (IllegalArgumentException e) {
            String why = "it is one that the client sets itself, or holds a character that HTTP forbids";
            throw new Failure(Exit.USAGE, option + ": cannot send \"" + Text.printable(name) + "\": " + why, e);
        }
    }

    private byte[] body(InputStream stdin) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int i = 0; i < data.size(); i++) {
            if (i > 0) {
                body.write('&');
            }
            body.writeBytes(part(data.get(i), stdin));
            if (body.size() > MAX_BODY_BYTES) {
                throw Failure.usage("-d: a body may have at most " + (MAX_BODY_BYTES >> 20) + " MB");
            }
        }
        return body.toByteArray();
    }

    private static byte[] part(String argument, InputStream stdin) {
        if (!argument.startsWith("@")) {
            return argument.getBytes(UTF_8);
        }
        Path file = Path.of(argument.substring(1));
        try {
            return argument.equals("@-") ? UserFiles.read(stdin, MAX_BODY_BYTES) : UserFiles.read(file, MAX_BODY_BYTES);
        } catch (IOException e) {
            throw Failure.cannot("read the body", file, e);
        }
    }
}
