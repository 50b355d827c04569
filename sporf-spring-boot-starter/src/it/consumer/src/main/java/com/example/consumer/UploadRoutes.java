package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;

/** Forms and uploads, each under /mvc/signed and /mvc/plain. */
abstract class UploadRoutes {
    @SporfSigned
    @RestController
    @RequestMapping("/mvc/signed")
    static class Signed extends UploadRoutes {}

    @RestController
    @RequestMapping("/mvc/plain")
    static class Plain extends UploadRoutes {}

    private final AtomicInteger acted = new AtomicInteger();

    @RequestMapping("/form")
    Map<String, String[]> form(HttpServletRequest request) {
        acted.incrementAndGet();
        return new TreeMap<>(request.getParameterMap());
    }

    @PostMapping("/upload")
    List<Object> upload(@RequestParam MultipartFile file, @RequestParam String note) throws IOException {
        acted.incrementAndGet();
        return List.of(
                note,
                file.getOriginalFilename(),
                file.getContentType(),
                file.getSize(),
                Arrays.hashCode(file.getBytes()));
    }

    @PostMapping("/echo")
    byte[] echo(@RequestBody byte[] body) {
        acted.incrementAndGet();
        return body;
    }

    @GetMapping("/acted")
    int acted() {
        return acted.get();
    }
}
