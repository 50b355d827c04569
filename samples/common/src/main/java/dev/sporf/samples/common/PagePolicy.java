package dev.sporf.samples.common;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sporf.Sporf;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.web.ServerProperties;
import org.springframework.boot.web.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * The policy that pages verify against: a file, or under the software root the server as it was at start-up. In the
 * demo, pages get the latter as {@link DemoPublisher} has signed it.
 */
class PagePolicy {
    private static final Logger log = LoggerFactory.getLogger(PagePolicy.class);

    private static final String HOW_TO_ENROL = "Enrol the server with sporf-verifier.jar, as its start-up message "
            + "shows, and start it with --samples.policy-file=policy.json.";

    private final Sporf sporf;
    private final ServerProperties server;
    private final ObjectMapper mapper;
    private final @Nullable String file;
    private final Map<String, String> alsoAllowed = new ConcurrentHashMap<>();
    private volatile @Nullable Policy own;

    PagePolicy(Sporf sporf, ServerProperties server, ObjectMapper mapper, SampleProperties properties) {
        this.sporf = sporf;
        this.server = server;
        this.mapper = mapper;
        this.file = properties.policyFile();
    }

    /** Whether no file was named, so that the server vouches for itself. */
    boolean isOwn() {
        return file == null;
    }

    boolean isTaken() {
        return own != null;
    }

    /** Taken once, so that code which is loaded later is not in it. */
    @EventListener
    void takeOwn(WebServerInitializedEvent started) {
        if (isOwn() && sporf.status().isSoftwareRoot()) {
            try {
                // Pages are opened under any of the host's names, and this policy has no other server.
                own = Policy.trustOnFirstUse(self(started.getWebServer().getPort()))
                        .withAnyOrigin();
            } catch (VerificationException e) {
                log.warn("The server cannot take its own policy: {}. {}", e.getMessage(), HOW_TO_ENROL);
            }
        }
    }

    JsonNode current() throws IOException {
        JsonNode policy = mapper.readTree(read().toJson());
        for (JsonNode baseline : policy.path("baselines")) {
            if (baseline.at("/application/digests") instanceof ObjectNode digests) {
                alsoAllowed.forEach((name, digest) -> digests.putArray(name).add(digest));
            }
        }
        return policy;
    }

    /** For the demo panel: allows a plug-in, until the next start. */
    void allow(String name, String digest) {
        alsoAllowed.put(name, digest);
    }

    private Policy read() throws IOException {
        if (file != null) {
            return readFile(Path.of(file));
        }
        Policy taken = own;
        if (taken == null) {
            String why = sporf.status().isSoftwareRoot()
                    ? "The server has not taken its own policy. If it is still starting, try again. Otherwise: "
                    : "This server has a TPM, so the page needs a policy file. ";
            throw new IOException(why + HOW_TO_ENROL);
        }
        return taken;
    }

    /** Read for each request, so that a release can be allowed while pages are open. */
    private static Policy readFile(Path file) throws IOException {
        try {
            return Policy.read(file);
        } catch (IOException e) {
            log.warn("Cannot read samples.policy-file: {}", e.getMessage());
            throw new IOException("The policy file cannot be read; the server's log says why. " + HOW_TO_ENROL, e);
        }
    }

    private URI self(int port) {
        InetAddress bound = server.getAddress();
        InetAddress address = bound == null || bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
        String host = address.getHostAddress();
        return UriComponentsBuilder.newInstance()
                .scheme("http")
                .host(host.contains(":") ? "[" + host + "]" : host)
                .port(port)
                .path(Objects.requireNonNullElse(server.getServlet().getContextPath(), ""))
                .build()
                .toUri();
    }
}
