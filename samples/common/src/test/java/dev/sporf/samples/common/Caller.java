package dev.sporf.samples.common;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.HttpCookie;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One user of a sample over plain HTTP, with a session and its CSRF token. Paths are like {@code api/session}. */
public final class Caller {
    public record Reply(int status, JsonNode json) {
        /** The words of an error. */
        public String detail() {
            return json.path("detail").asText();
        }
    }

    private static final ObjectMapper JSON = new ObjectMapper();

    private final CookieManager cookies = new CookieManager();
    private final HttpClient client =
            HttpClient.newBuilder().cookieHandler(cookies).build();
    private final URI root;

    public Caller(RunningSample sample) {
        this(sample.url());
    }

    public Caller(URI root) {
        this.root = root;
    }

    /** Signs in to a demo account, or to a new one with the same password. */
    public static Caller signedIn(RunningSample sample, String name) {
        Caller caller = new Caller(sample);
        if (!sample.bean(Accounts.class).exists(name)) {
            // Not hashed, since bcrypt is slow by design.
            sample.bean(JdbcClient.class)
                    .sql("insert into account (name, password_hash) values (?, ?)")
                    .params(name, "{noop}" + Accounts.DEMO_PASSWORD)
                    .update();
        }
        assertThat(caller.signIn(name, Accounts.DEMO_PASSWORD).status()).isEqualTo(204);
        return caller;
    }

    public Reply signIn(String name, String password) {
        return send(withToken("api/login")
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("username=" + name + "&password=" + password)));
    }

    public Reply get(String path) {
        return send(request(path));
    }

    public Reply post(String path, Object body) {
        return send("POST", path, body);
    }

    public Reply send(String method, String path, Object body) {
        return send(withToken(path)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(JSON.valueToTree(body).toString())));
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(root.resolve(path));
    }

    /** Returns once the stream's head has come. */
    public Stream<String> follow(String path) {
        return client.sendAsync(request(path).build(), BodyHandlers.ofLines())
                .join()
                .body();
    }

    public Reply send(HttpRequest.Builder request) {
        HttpResponse<String> response =
                client.sendAsync(request.build(), BodyHandlers.ofString()).join();
        try {
            return new Reply(response.statusCode(), JSON.readTree(response.body()));
        } catch (IOException e) {
            throw new UncheckedIOException(response.body(), e);
        }
    }

    /** The session cookie's value. */
    public String session() {
        return cookie().getValue();
    }

    HttpCookie cookie() {
        return cookies.getCookieStore().getCookies().get(0);
    }

    private HttpRequest.Builder withToken(String path) {
        String token = get("api/session").json().path("csrf").asText();
        return request(path).header("X-CSRF-TOKEN", token);
    }
}
