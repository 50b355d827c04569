package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Ways to fail, each under /mvc/signed and /mvc/plain. */
abstract class FailureRoutes {
    @SporfSigned
    @RestController
    @RequestMapping("/mvc/signed")
    static class Signed extends FailureRoutes {}

    @RestController
    @RequestMapping("/mvc/plain")
    static class Plain extends FailureRoutes {}

    record Person(@NotBlank String name) {}

    static final class Conflict extends RuntimeException {}

    @RequestMapping("/fail/{how}")
    void fail(@PathVariable String how, @RequestParam(defaultValue = "") String after, HttpServletResponse response)
            throws IOException {
        if (!after.isEmpty()) {
            response.getOutputStream().print("partial");
        }
        if (after.equals("csv") || after.equals("flush")) {
            response.setContentType("text/csv");
        }
        if (after.equals("flush")) {
            response.flushBuffer();
        }
        switch (how) {
            case "handled" -> throw new Conflict();
            case "status" -> throw new ResponseStatusException(HttpStatus.GONE, "on purpose");
            case "send-error" -> response.sendError(418, "on purpose");
            case "error" -> throw new AssertionError("on purpose");
            default -> throw new IllegalStateException("on purpose");
        }
    }

    @GetMapping("/fail-later/{how}")
    Callable<String> failLater(@PathVariable String how) {
        return () -> {
            throw how.equals("handled") ? new Conflict() : new IllegalStateException("on purpose");
        };
    }

    @PostMapping("/validated")
    Person validated(@Valid @RequestBody Person person) {
        return person;
    }

    @ExceptionHandler
    ProblemDetail conflict(Conflict e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "handled");
    }
}
