package com.example.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Answers that come later, or never. Each is under /mvc/signed and /mvc/plain. */
abstract class AsyncRoutes {
    private static final long SOON = 50;

    @SporfSigned
    @RestController
    @RequestMapping("/mvc/signed")
    static class Signed extends AsyncRoutes {}

    @RestController
    @RequestMapping("/mvc/plain")
    static class Plain extends AsyncRoutes {}

    @GetMapping("/callable")
    Callable<String> callable() {
        return () -> "callable";
    }

    @GetMapping("/deferred")
    DeferredResult<String> deferred() {
        DeferredResult<String> result = new DeferredResult<>();
        CompletableFuture.runAsync(() -> result.setResult("deferred"));
        return result;
    }

    @GetMapping("/future")
    CompletableFuture<List<String>> future() {
        return CompletableFuture.supplyAsync(() -> List.of("future"));
    }

    @GetMapping("/twice")
    Callable<Callable<String>> twice() {
        return () -> () -> "twice";
    }

    @GetMapping("/download")
    StreamingResponseBody download(HttpServletResponse response) throws IOException {
        response.flushBuffer(); // Or two threads race to write Spring Security's headers, signed or not.
        return out -> {
            for (int i = 0; i < 100; i++) {
                out.write((i + "\n").repeat(500).getBytes(UTF_8));
                out.flush();
            }
        };
    }

    @GetMapping("/broken-download")
    StreamingResponseBody brokenDownload(HttpServletResponse response) throws IOException {
        response.flushBuffer();
        return out -> {
            out.write("partial".getBytes(UTF_8));
            out.flush();
            throw new ResponseStatusException(HttpStatus.BAD_GATEWAY);
        };
    }

    @GetMapping("/timeout/callable")
    WebAsyncTask<String> slowCallable() {
        return new WebAsyncTask<>(SOON, () -> {
            // Its interruption must not race the time-out to be the result.
            return new CompletableFuture<String>()
                    .completeOnTimeout("too late", 5, TimeUnit.SECONDS)
                    .join();
        });
    }

    @GetMapping("/timeout/deferred")
    DeferredResult<String> slowDeferred() {
        return new DeferredResult<>(SOON);
    }

    @GetMapping("/timeout/fallback")
    DeferredResult<String> fallback() {
        return new DeferredResult<>(SOON, "fallback");
    }

    @GetMapping("/timeout/future")
    CompletableFuture<String> slowFuture() {
        return new CompletableFuture<String>().orTimeout(SOON, TimeUnit.MILLISECONDS);
    }

    /** Writes from a thread of its own, which only a failed write stops. */
    @GetMapping("/timeout/writing")
    DeferredResult<String> stillWriting(HttpServletResponse response) throws IOException {
        OutputStream out = response.getOutputStream();
        out.write('x');
        response.flushBuffer();
        CompletableFuture.runAsync(() -> {
            try {
                for (int i = 0; i < 100_000; i++) {
                    out.write('x');
                    LockSupport.parkNanos(50_000);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return new DeferredResult<>(SOON);
    }
}
