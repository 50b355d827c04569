package dev.sporf.samples.im;

import dev.sporf.spring.SporfSigned;
import java.time.Instant;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A signed route that needs no login, to try a verifier on. */
@RestController
class StatusController {
    record Status(String service, Instant now) {}

    @SporfSigned
    @GetMapping("/api/status")
    Status status() {
        return new Status("ajax-im", Instant.now());
    }
}
