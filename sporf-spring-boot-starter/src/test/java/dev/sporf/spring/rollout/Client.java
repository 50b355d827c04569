package dev.sporf.spring.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sporf.testing.Chromium;
import dev.sporf.verifier.PublishedPolicy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A verifier that is set up once, and then asks for the shop's status over and over. */
final class Client implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String STATUS = "/api/status";

    /** @param body null unless the response passed */
    record Answer(String body, JsonNode verdict) {
        Answer(String body, String verdict) throws IOException {
            this(body, JSON.readTree(verdict));
        }

        boolean passed() {
            return body != null;
        }

        boolean isFrom(String nodeAndVersion) {
            return nodeAndVersion.equals(body);
        }

        /** A field of the verdict. */
        String get(String field) {
            return verdict.path(field).asText("");
        }
    }

    final List<Answer> answers = new CopyOnWriteArrayList<>();

    private final String name;
    private final ScheduledExecutorService asking = Executors.newSingleThreadScheduledExecutor();

    private Client(String name, Callable<Answer> ask) {
        this.name = name;
        var unused = asking.scheduleWithFixedDelay(() -> answers.add(answerOf(ask)), 0, 400, TimeUnit.MILLISECONDS);
    }

    static Client inJava(URI shop, URI policy, String publisher) {
        SporfClient client =
                SporfClient.of(PublishedPolicy.signedBy(publisher).at(policy).build());
        return new Client("the Java client", () -> {
            try {
                VerifiedResponse response = client.send(get(shop, STATUS)).awaitSeal();
                return new Answer(
                        new String(response.body(), UTF_8), response.verdict().toJson());
            } catch (VerificationException e) {
                return new Answer(null, e.verdict().toJson());
            }
        });
    }

    /** The proxy's page tells of the last response, and of any seal that has failed. */
    static Client behind(URI proxy) {
        HttpClient http = HttpClient.newHttpClient();
        return new Client("the proxy", () -> {
            HttpResponse<String> response = http.send(get(proxy, STATUS), BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                return new Answer(null, response.body());
            }
            HttpResponse<String> page = http.send(get(proxy, "/.sporf-proxy"), BodyHandlers.ofString());
            return new Answer(response.body(), page.body());
        });
    }

    static Client inPage(Chromium browser, URI shop, URI policy, String publisher) {
        browser.open(shop);
        browser.run("""
                const { createSporf } = await import('/sporf/v1/sporf.js');
                window.sporf = createSporf({ policy: args[0], publisher: args[1] });
                """, policy.toString(), publisher);
        return new Client("the page", () -> {
            List<?> answer = (List<?>) browser.run("""
                    try {
                      const response = await sporf.fetch(args[0]);
                      return [await response.text(), JSON.stringify(await response.sporf.sealed)];
                    } catch (error) {
                      return [null, JSON.stringify(error.verdict ?? String(error))];
                    }
                    """, STATUS);
            return new Answer((String) answer.get(0), (String) answer.get(1));
        });
    }

    private static HttpRequest get(URI site, String path) {
        return HttpRequest.newBuilder(site.resolve(path)).build();
    }

    private static Answer answerOf(Callable<Answer> ask) {
        try {
            return ask.call();
        } catch (Exception e) {
            return new Answer(null, JSON.getNodeFactory().textNode(e.toString()));
        }
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public void close() throws InterruptedException {
        asking.shutdown();
        asking.awaitTermination(1, TimeUnit.MINUTES);
    }
}
