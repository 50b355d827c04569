package dev.sporf.samples.common;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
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
    private final About about;

    StartUpController(PagePolicy policy, Accounts accounts, Environment environment) {
        this.policy = policy;
        List<String> names = accounts.demoNames();
        String password = names.isEmpty() ? "" : Accounts.DEMO_PASSWORD;
        this.about = new About(environment.matchesProfiles("demo"), policy.isOwn(), names, password);
    }

    @GetMapping("/about")
    About about() {
        return about;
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
