package dev.sporf.spring.compat;

import dev.sporf.testing.Service;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The consumer's fat jar, running in a process of its own. */
final class ConsumerApp implements AutoCloseable {
    private final Service service;
    private final int port;
    private final String contextPath;
    private Policy policy;
    private SporfClient client;

    private ConsumerApp(Service service) throws IOException {
        this.service = service;
        this.port = Integer.parseInt(service.awaitOutput("started on port (\\d+)"));
        this.contextPath = service.awaitOutput("started on port .* with context path '(.*?)/?'");
        service.awaitOutput("(Started ConsumerApplication)");
    }

    static ConsumerApp start(Stack stack, String... properties) {
        return start(stack, stack.jar(), properties);
    }

    static ConsumerApp start(Stack stack, Path jar, String... properties) {
        Service service = null;
        try {
            List<String> command =
                    new ArrayList<>(List.of(stack.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx192m"));
            command.addAll(List.of(
                    "-Dserver.port=0",
                    "-Dserver.address=127.0.0.1",
                    "-Dspring.threads.virtual.enabled=" + (stack.jdk() > 17)));
            command.addAll(
                    List.of("-Dsporf.proofs.linger=0", "-Dsporf.epoch.min-interval=5ms", "-jar", jar.toString()));
            Arrays.stream(properties).forEach(property -> command.add("--" + property));
            service = Service.start(Files.createTempDirectory(OutsideBuild.WORK, stack + "-"), command);
            return new ConsumerApp(service);
        } catch (IOException | AssertionError e) {
            if (service != null) {
                service.close();
            }
            throw new IllegalStateException("Cannot start the consumer on " + stack, e);
        }
    }

    int port() {
        return port;
    }

    /** A URL under the application's context path. */
    URI url(String target) {
        return URI.create("http://127.0.0.1:" + port + contextPath + target);
    }

    HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(url(target)).version(HttpClient.Version.HTTP_1_1);
    }

    synchronized Policy policy() throws VerificationException {
        if (policy == null) {
            policy = Policy.trustOnFirstUse(url(""));
        }
        return policy;
    }

    synchronized SporfClient client() throws VerificationException {
        if (client == null) {
            client = SporfClient.of(policy());
        }
        return client;
    }

    VerifiedResponse sealed(HttpRequest.Builder request) throws VerificationException {
        return client().send(request.build()).awaitSeal();
    }

    /** What a client that knows nothing of Sporf gets. */
    HttpResponse<byte[]> raw(HttpRequest.Builder request) throws IOException, InterruptedException {
        // On a connection of its own: a container may close one after a refusal, without a word.
        HttpClient plain =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return plain.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    String output() throws IOException {
        return service.output();
    }

    /** Sends SIGTERM, and waits for the end. */
    @Override
    public void close() {
        service.close();
    }
}
