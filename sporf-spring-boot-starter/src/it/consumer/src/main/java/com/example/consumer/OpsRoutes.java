package com.example.consumer;

import dev.sporf.Sporf;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** Lets a test hold a signed request, and stop and start the context as a checkpoint does. */
@RestController
@RequestMapping("/ops")
class OpsRoutes {
    private static final Logger log = LoggerFactory.getLogger(OpsRoutes.class);

    private final ConfigurableApplicationContext context;
    private final Sporf sporf;

    OpsRoutes(ConfigurableApplicationContext context, Sporf sporf) {
        this.context = context;
        this.sporf = sporf;
    }

    @SporfSigned
    @GetMapping("/hello")
    String hello() {
        return "hello";
    }

    @SporfSigned
    @PostMapping("/signed/echo")
    String signedEcho(@RequestBody String body) {
        return body;
    }

    @PostMapping("/plain/echo")
    String plainEcho(@RequestBody String body) {
        return body;
    }

    /** Ends once a file exists, since a stopping server takes no request that could end it. */
    @SporfSigned
    @GetMapping("/poll")
    DeferredResult<String> poll(@RequestParam("until") String until) {
        DeferredResult<String> answer = new DeferredResult<>(TimeUnit.MINUTES.toMillis(2));
        Thread watcher = new Thread(() -> {
            while (!Files.exists(Path.of(until)) && !answer.isSetOrExpired()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }
            answer.setResult("released");
        });
        watcher.start();
        log.info("Holding a request");
        return answer;
    }

    @GetMapping("/pid")
    long pid() {
        return ProcessHandle.current().pid();
    }

    /** Calls two methods of the context by name, since only Spring 7 has pause and restart. */
    @GetMapping("/cycle/{down}/{up}")
    void cycle(@PathVariable String down, @PathVariable String up, HttpServletResponse response) throws IOException {
        // The answer must be out before the server stops.
        response.setContentLength(0);
        response.flushBuffer();
        Thread thread = new Thread(() -> {
            call(down);
            String left =
                    "threads " + sporfThreads() + ", pool " + sporf.status().poolAvailable();
            call(up);
            log.info("Between {} and {}: {}.", down, up, left);
        });
        thread.setDaemon(false);
        thread.start();
    }

    private void call(String method) {
        ReflectionUtils.invokeMethod(ReflectionUtils.findMethod(ConfigurableApplicationContext.class, method), context);
    }

    private static List<String> sporfThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("sporf-"))
                .toList();
    }
}
