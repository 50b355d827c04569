package com.example.consumer;

import dev.sporf.SporfTopic;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Streams without an end, each under /mvc/signed, /mvc/plain and (signed by sporf.paths) /fn/listed. */
abstract class StreamRoutes {
    @SporfSigned
    @RestController
    @RequestMapping("/mvc/signed")
    static class Signed extends StreamRoutes {}

    @RestController
    @RequestMapping({"/mvc/plain", "/fn/listed"})
    static class Plain extends StreamRoutes {}

    private final AtomicInteger opened = new AtomicInteger();
    private volatile SseEmitter newest;
    private volatile SporfTopic topic = SporfTopic.create();

    @GetMapping("/events")
    SseEmitter events() throws IOException {
        newest = new SseEmitter(0L);
        newest.send("first");
        return newest;
    }

    @GetMapping("/events/end")
    void end() throws IOException {
        newest.send("last");
        newest.complete();
    }

    @GetMapping("/events/quiet")
    SseEmitter quiet() {
        newest = new SseEmitter(0L);
        return newest;
    }

    @GetMapping("/events/fail")
    void fail(@RequestParam String how) {
        newest.completeWithError(
                how.equals("resolved") ? new ResponseStatusException(HttpStatus.GONE) : new IllegalStateException(how));
    }

    @GetMapping("/events/brief")
    SseEmitter brief(@RequestParam boolean complete) {
        SseEmitter emitter = new SseEmitter(50L);
        if (complete) {
            emitter.onTimeout(emitter::complete);
        }
        return emitter;
    }

    @GetMapping("/topic")
    void subscribe(HttpServletRequest request, HttpServletResponse response) throws IOException {
        topic.subscribe(request, response);
    }

    @GetMapping("/topic/publish")
    void publish(@RequestParam String data) {
        topic.publish(data);
    }

    @GetMapping("/topic/close")
    void closeTopic() {
        topic.close();
        topic = SporfTopic.create();
    }

    @GetMapping("/lines")
    ResponseBodyEmitter lines() throws IOException {
        opened.incrementAndGet();
        return events();
    }

    @GetMapping("/lines/opened")
    int opened() {
        return opened.get();
    }

    @GetMapping("/undeclared-events")
    Object undeclared() throws IOException {
        return events();
    }

    @GetMapping("/undeclared-lines")
    Object undeclaredLines() throws IOException {
        ResponseBodyEmitter emitter = new ResponseBodyEmitter(0L);
        emitter.send("{}\n");
        return ResponseEntity.ok()
                .header("Content-Type", "application/stream+json")
                .body(emitter);
    }

    @GetMapping("/endless")
    StreamingResponseBody endless() {
        return out -> {
            while (true) {
                out.write(new byte[65_536]);
            }
        };
    }
}
