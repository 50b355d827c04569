package dev.sporf.samples.common;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** What a page needs before it can verify anything. Like the page's scripts, these are not signed. */
@RestController
class StartUpController {
    record About(boolean demoPanel, boolean ownPolicy, List<String> demoNames, String demoPassword) {}

    private final PagePolicy policy;
    private final Optional<DemoPublisher> publisher;
    private final About about;

    StartUpController(
            PagePolicy policy, Optional<DemoPublisher> publisher, Accounts accounts, Environment environment) {
        this.policy = policy;
        this.publisher = publisher;
        List<String> names = accounts.demoNames();
        String password = names.isEmpty() ? "" : Accounts.DEMO_PASSWORD;
        this.about = new About(environment.matchesProfiles("demo"), policy.isOwn(), names, password);
    }

    @GetMapping("/about")
    About about() {
        return about;
    }

    /** The key that the page pins. A real application writes it into its script. */
    @GetMapping(path = "/publisher.js", produces = "text/javascript")
    String publisher() {
        Optional<String> pin = publisher.flatMap(DemoPublisher::pin);
        return "export const publisher = "
                + pin.map(pem -> new TextNode(pem).toString()).orElse("undefined") + ";\n";
    }

    @GetMapping("/policy")
    JsonNode policy() {
        try {
            return policy.current();
        } catch (IOException e) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, e.getMessage(), e);
        }
    }
}
