package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ProxyCommandTest {
    @Test
    void printsItsUrlAndServesUntilItIsStopped(@TempDir Path directory) throws Exception {
        try (TestServer server = TestServer.start(directory);
                TamperingRelay hop = new TamperingRelay(server.url("/"))) {
            Path policy = Files.writeString(
                    directory.resolve("policy.json"),
                    Policy.trustOnFirstUse(hop.url()).toJson());
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            PrintStream quiet = new PrintStream(new ByteArrayOutputStream());
            Console console =
                    new Console(InputStream.nullInputStream(), new PrintStream(out), quiet, false, Run.ENVIRONMENT);
            hop.changeRequests(fields -> List.of("Cookie", "If-Match").forEach(name -> fields.set(name, "added")));
            String[] command = Stream.concat(
                            Stream.of("proxy", hop.url().toString(), "--policy", policy.toString()),
                            Stream.of("--until", "sealed", "--exempt", "Cookie", "--exempt", "if-match"))
                    .toArray(String[]::new);
            Thread proxy = new Thread(() -> Main.run(console, command));
            proxy.start();
            try {
                String printed = await().until(() -> out.toString(StandardCharsets.UTF_8), text -> text.endsWith("\n"));
                URI url = URI.create(printed.strip());

                HttpResponse<String> response = AlteringProxy.get(url + "api/a");

                assertThat(response.body()).isEqualTo("hello");
                assertThat(response.headers().firstValue("Sporf-Verdict")).hasValue("sealed");
                assertThat(Run.of(command, "--port", url.getPort()).exits(2).err())
                        .contains("software root", "cannot listen on " + url.getAuthority());
                assertThat(Run.of(command, "--exempt", "Cookie: a=b").exits(2).err())
                        .contains("--exempt: ");

                String allowing = Files.readString(policy);
                Files.writeString(policy, allowing.replace(hop.url().getAuthority(), "other.example"));
                assertThat(AlteringProxy.get(url + "api/a").body()).contains("wrong-origin");
                Files.writeString(policy, "{");
                assertThat(AlteringProxy.get(url + "api/a").body()).contains("wrong-origin");
                Files.writeString(policy, allowing);
                assertThat(AlteringProxy.get(url + "api/a").body()).isEqualTo("hello");
            } finally {
                proxy.interrupt();
                proxy.join();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "shop.example, 0, expected an absolute http or https URL",
        "https://shop.example/?a, 0, without a query or credentials",
        "https://me:secret@shop.example, 0, without a query or credentials",
        "https://shop.example, 65536, --port must be from 0",
        "https://shop.example, 0, cannot read the policy absent.json",
    })
    void explainsWrongUsage(String upstream, int port, String message) {
        assertThat(Run.of("proxy", upstream, "--policy", "absent.json", "--port", port)
                        .exits(2)
                        .err())
                .contains(message);
    }
}
