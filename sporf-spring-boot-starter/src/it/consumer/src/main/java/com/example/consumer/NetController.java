package com.example.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Answers that something between the controller and the client is apt to change. */
@SporfSigned
@RestController
@RequestMapping("/net")
class NetController {
    private static final String LONG_TEXT = "Grüße. ".repeat(20_000);

    @GetMapping(path = "/long", produces = "text/plain;charset=UTF-8")
    String longText() {
        return LONG_TEXT;
    }

    @GetMapping("/gzipped")
    ResponseEntity<byte[]> gzipped() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(LONG_TEXT.getBytes(UTF_8));
        }
        return ResponseEntity.ok()
                .contentType(MediaType.TEXT_PLAIN)
                .header("Content-Encoding", "gzip")
                .body(packed.toByteArray());
    }

    @GetMapping(path = "/say/{word}", produces = "text/plain;charset=UTF-8")
    String say(@PathVariable("word") String word, @RequestParam(name = "q", defaultValue = "") String query) {
        return word + query;
    }

    @PostMapping("/echo")
    void echo(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/octet-stream");
        request.getInputStream().transferTo(response.getOutputStream());
    }

    @GetMapping("/typed/{how}")
    void typed(@PathVariable("how") String how, @RequestParam("type") String type, HttpServletResponse response)
            throws IOException {
        if (how.equals("header")) {
            response.setHeader("content-type", type);
        } else {
            response.setContentType(type);
        }
        if (how.equals("writer")) {
            response.getWriter().print("typed");
        } else {
            response.getOutputStream().print("typed");
        }
    }

    @GetMapping("/redirect")
    ModelAndView redirect() {
        return new ModelAndView("redirect:/net/say/arrived");
    }

    @GetMapping("/links")
    ResponseEntity<String> links() {
        URI self = ServletUriComponentsBuilder.fromCurrentRequest().build().toUri();
        String home = ServletUriComponentsBuilder.fromCurrentContextPath().toUriString();
        return ResponseEntity.created(self).body(home);
    }

    @GetMapping("/links/later")
    Callable<ResponseEntity<String>> linksLater() {
        ResponseEntity<String> links = links();
        return () -> links;
    }

    @GetMapping("/missing")
    void missing(HttpServletResponse response) throws IOException {
        response.sendError(HttpServletResponse.SC_NOT_FOUND);
    }
}
