package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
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

    @GetMapping("/events")
    SseEmitter events() throws IOException {
        opened.incrementAndGet();
        newest = new SseEmitter(0L);
        newest.send("first");
        return newest;
    }

    @GetMapping("/events/end")
    void end() throws IOException {
        newest.send("last");
        newest.complete();
    }

    @GetMapping("/events/opened")
    int opened() {
        return opened.get();
    }

    @GetMapping("/undeclared-events")
    Object undeclared() throws IOException {
        return events();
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
