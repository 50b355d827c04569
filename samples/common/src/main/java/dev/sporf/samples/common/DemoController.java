package dev.sporf.samples.common;

import dev.sporf.Sporf;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.HexFormat;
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
            boolean slow, boolean altering, @Nullable String unknownCode, String csrf) {}

    private static final Duration SLOW_TPM = Duration.ofMillis(900);
    private static final int MAX_PLUGINS = 1000;

    private final Sporf sporf;
    private final PagePolicy policy;
    private final byte[] plugin;
    private boolean slow;
    private int plugins;
    private @Nullable String unknownCode;

    DemoController(Sporf sporf, PagePolicy policy) throws IOException {
        this.sporf = sporf;
        this.policy = policy;
        this.plugin = new ClassPathResource("DemoPlugin.class", DemoController.class).getContentAsByteArray();
    }

    @GetMapping
    synchronized Switches switches(HttpSession session, CsrfToken csrf) {
        return new Switches(slow, AlteringFilter.trigger(session).get(), unknownCode, csrf.getToken());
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
        String name = "demo/plugin-" + plugins + ".class";
        sporf.measure(name, plugin);
        unknownCode = name;
        MethodHandles.lookup().defineHiddenClass(plugin, true);
    }

    @PostMapping("/allow")
    synchronized void allowThatCode() {
        if (unknownCode != null) {

            policy.allow(unknownCode, "sha256:" + HexFormat.of().formatHex(Digests.sha256(plugin)));
            unknownCode = null;
        }
    }
}
