package dev.sporf.samples.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sporf.Sporf;
import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;

/**
 * Signs the demo's policy, with the internals of {@code policy publish --keep 1}. Do not copy this: your build runs that
 * command, and no server of yours holds the key.
 */
@Profile("demo")
class DemoPublisher {
    private static final Logger log = LoggerFactory.getLogger(DemoPublisher.class);

    private static final Duration LIFE = Duration.ofDays(365);

    private final Sporf sporf;
    private final PagePolicy policy;
    private final Path signed;
    private final P256PrivateKey key;
    private final DemoRelease running;
    private final boolean measured;
    private DemoRelease published = new DemoRelease(0);
    private long sequence;

    DemoPublisher(Sporf sporf, PagePolicy policy, SampleProperties properties, Environment environment)
            throws IOException {
        this.sporf = sporf;
        this.policy = policy;
        this.signed = properties.file(environment, "-signed.json");
        this.key = keyIn(properties.file(environment, "-publisher.key"));
        recall();
        this.running = properties.release() == null ? published : DemoRelease.named(properties.release());
        Path served = Path.of(environment.getRequiredProperty("sporf.policy.file"));
        this.measured = policy.isOwn() && served.toAbsolutePath().equals(signed) && measure();
    }

    /** The key for pages to pin, as PEM. There is none where the server does not vouch for itself. */
    Optional<String> pin() {
        return measured && sporf.status().isSoftwareRoot()
                ? Optional.of(key.publicKey().pem())
                : Optional.empty();
    }

    DemoRelease running() {
        return running;
    }

    synchronized DemoRelease published() {
        return published;
    }

    /** At each start too, since the build or the machine's key may be new. */
    @EventListener(ApplicationStartedEvent.class)
    synchronized void signAgain() {
        if (pin().isPresent() && policy.isTaken()) {
            publish(published);
        }
    }

    /** Signs a policy that lists this release, and so drops every other. */
    synchronized void publish(DemoRelease release) {
        Instant now = Instant.now();
        // Browsers remember the sequence. By the clock, it rises even if the file was lost or put back.
        sequence = Math.max(sequence + 1, now.toEpochMilli());
        PolicyTerm term = new PolicyTerm(sequence, now, now.plus(LIFE));
        try {
            String text = listing(release).toString();
            AtomicFile.write(
                    signed,
                    PolicyEnvelope.unsigned(term, text, List.of()).signedBy(key).write());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        published = release;
    }

    /** Enrolment took the running release's file for a plug-in, which any release may have. */
    private JsonNode listing(DemoRelease release) throws IOException {
        JsonNode document = policy.current();
        for (JsonNode baseline : document.path("baselines")) {
            if (baseline.at("/application/digests") instanceof ObjectNode plugIns
                    && plugIns.remove(running.entry()) != null
                    && baseline.at("/releases/0") instanceof ObjectNode listed) {
                listed.put("name", release.name());
                listed.withObjectProperty("application")
                        .putArray(release.entry())
                        .add(Digests.listed(release.file()));
            }
        }
        return document;
    }

    private boolean measure() {
        try {
            sporf.measure(running.entry(), running.file());
            return true;
        } catch (IOException e) {
            log.warn("The demo has no releases: {}", e.getMessage());
            return false;
        }
    }

    /** Goes on from the last policy, which open pages still hold. */
    private void recall() throws IOException {
        if (Files.exists(signed)) {
            try {
                PolicyEnvelope envelope = PolicyEnvelope.read(Files.readAllBytes(signed));
                JsonNode last = new ObjectMapper()
                        .readTree(envelope.envelope().payload().toArray());
                sequence = last.path("sequence").asLong();
                last.findValuesAsText("name").stream()
                        .filter(name -> name.matches(DemoRelease.NAMES))
                        .forEach(name -> published = DemoRelease.named(name));
            } catch (MalformedException | JacksonException e) {
                log.warn("{} is damaged, so the demo begins again at release 1.0: {}", signed, e.getMessage());
            }
        }
    }

    private static P256PrivateKey keyIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            Files.createDirectories(file.getParent());
            AtomicFile.writePrivate(file, P256PrivateKey.generate().pem().getBytes(UTF_8));
        }
        try {
            return P256PrivateKey.parse(new String(Files.readAllBytes(file), UTF_8));
        } catch (MalformedException e) {
            throw new IOException(file + " is damaged; delete it for a new key: " + e.getMessage(), e);
        }
    }
}
