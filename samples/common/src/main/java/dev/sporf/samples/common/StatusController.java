package dev.sporf.samples.common;

import dev.sporf.spring.SporfSigned;
import java.time.Instant;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A signed route that needs no login, to try a verifier on. */
@RestController
class StatusController {
    record Status(String service, Instant now) {}

    private final String service;

    StatusController(@Value("${spring.application.name}") String service) {
        this.service = service;
    }

    @SporfSigned
    @GetMapping("/api/status")
    Status status() {
        return new Status(service, Instant.now());
    }
}
