package dev.sporf.spring;

import dev.sporf.Sporf;
import dev.sporf.SporfStatus;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A Boot application on real Tomcat, with one signed route and one that is not. */
final class RunningApp implements AutoCloseable {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private final ConfigurableApplicationContext context;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @RestController
    static class Routes {
        @SporfSigned
        @GetMapping("/signed")
        String signed(@RequestParam(defaultValue = "5") int length) {
            return "s".repeat(length);
        }

        @GetMapping("/plain")
        String plain() {
            return "plain";
        }
    }

    private RunningApp(ConfigurableApplicationContext context) {
        this.context = context;
    }

    static RunningApp start(Path directory, String... properties) {
        return start(directory, Routes.class, properties);
    }

    static RunningApp start(Path directory, Class<?> configuration, String... properties) {
        return new RunningApp(new SpringApplicationBuilder(Routes.class, configuration)
                .properties(
                        "server.port=0",
                        "server.address=127.0.0.1",
                        "spring.main.banner-mode=off",
                        "server.shutdown=immediate")
                .properties("sporf.proofs.linger=0", "sporf.keys.pool-size=64")
                .properties(Map.of("sporf.state-dir", directory.resolve("state").toString()))
                .run(Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new)));
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    SporfStatus status() {
        return context.getBean(Sporf.class).status();
    }

    URI url(String target) {
        Environment environment = context.getEnvironment();
        return URI.create("http://127.0.0.1:" + environment.getProperty("local.server.port") + target);
    }

    HttpResponse<String> get(String target) throws Exception {
        return getAsync(target).get();
    }

    CompletableFuture<HttpResponse<String>> getAsync(String target) {
        return CLIENT.sendAsync(HttpRequest.newBuilder(url(target)).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Has a response signed, and returns where its seal is. */
    String sign() throws Exception {
        return get("/signed").headers().firstValue("X-Attest-URL").orElseThrow();
    }

    Identity identity() throws Exception {
        return Identity.read(Json.parse(get("/sporf/v1/identity").body()));
    }

    @Override
    public void close() {
        context.close();
    }
}
