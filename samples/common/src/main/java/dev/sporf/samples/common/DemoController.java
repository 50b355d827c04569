package dev.sporf.samples.common;

import dev.sporf.Sporf;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpStatus;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The demo panel's switches. They are not signed, so that they still work when nothing verifies. */
@Profile("demo")
@RestController
@RequestMapping("/demo")
class DemoController {
    record Switches(
            boolean slow,
            boolean altering,
            @Nullable String unknownCode,
            @Nullable Releases releases,
            String csrf) {}

    record Releases(
            String publisher,
            String running,
            String published,
            String next,
            @Nullable String dropped) {}

    private static final Duration SLOW_TPM = Duration.ofMillis(900);
    private static final int MAX_PLUGINS = 1000;

    private final Sporf sporf;
    private final PagePolicy policy;
    private final DemoPublisher publisher;
    private final DemoDeployer deployer;
    private final byte[] plugin;
    private boolean slow;
    private int plugins;
    private @Nullable String unknownCode;

    DemoController(Sporf sporf, PagePolicy policy, DemoPublisher publisher, DemoDeployer deployer) throws IOException {
        this.sporf = sporf;
        this.policy = policy;
        this.publisher = publisher;
        this.deployer = deployer;
        this.plugin = new ClassPathResource("DemoPlugin.class", DemoController.class).getContentAsByteArray();
    }

    @GetMapping
    synchronized Switches switches(HttpSession session, CsrfToken csrf) {
        return new Switches(slow, AlteringFilter.trigger(session).get(), unknownCode, releases(), csrf.getToken());
    }

    @PostMapping("/slow")
    synchronized void slowTheTpm(@RequestParam boolean on) {
        slow = on;
        sporf.delayQuotes(on ? SLOW_TPM : Duration.ZERO);
    }

    @PostMapping("/alter")
    void alterTheNextResponse(HttpSession session) {
        AlteringFilter.trigger(session).set(true);
    }

    /** What any plug-in loader should do: measure the very bytes, and only then run them. */
    @PostMapping("/load")
    synchronized void loadUnknownCode() throws IOException, IllegalAccessException {
        if (unknownCode != null) {
            return;
        }
        if (plugins == MAX_PLUGINS) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Restart the sample to load any more code.");
        }
        plugins++;
        // Not a name of an earlier run, which the policy of an open page may still allow.
        String name = "demo/plugin-" + UUID.randomUUID().toString().substring(0, 8) + ".class";
        sporf.measure(name, plugin);
        unknownCode = name;
        MethodHandles.lookup().defineHiddenClass(plugin, true);
    }

    @PostMapping("/allow")
    synchronized void allowThatCode() {
        if (unknownCode != null) {
            policy.allow(unknownCode, Digests.listed(plugin));
            publisher.signAgain();
            unknownCode = null;
        }
    }

    /** The policy changes between the two runs, so that the old release is out of service before it is dropped. */
    @PostMapping("/publish")
    void publishAndDeployANewRelease() {
        requirePublishing();
        DemoRelease next = publisher.published().next();
        deployer.deploy(next, () -> publisher.publish(next));
    }

    @PostMapping("/roll-back")
    void deployADroppedRelease() {
        requirePublishing();
        DemoRelease dropped = publisher
                .published()
                .previous()
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.CONFLICT, "No release has been dropped. Publish one first."));
        deployer.deploy(dropped, () -> {});
    }

    @PostMapping("/publish-again")
    void publishTheRunningRelease() {
        requirePublishing();
        publisher.publish(publisher.running());
    }

    /** There are none during a deployment, nor where the policy is not the server's own. */
    private @Nullable Releases releases() {
        Optional<String> pin = publisher.pin();
        if (pin.isEmpty() || !policy.isTaken() || !deployer.isReady()) {
            return null;
        }
        DemoRelease published = publisher.published();
        String dropped = published.previous().map(DemoRelease::name).orElse(null);
        return new Releases(
                pin.get(),
                publisher.running().name(),
                published.name(),
                published.next().name(),
                dropped);
    }

    private void requirePublishing() {
        if (releases() == null) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT, "The demo is deploying a release, or does not publish its own policy.");
        }
    }
}
