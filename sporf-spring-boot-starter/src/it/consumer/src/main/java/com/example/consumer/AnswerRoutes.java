package com.example.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.ModelAndView;

/** Ways to make an answer. Each is served twice: under /mvc/signed and under /mvc/plain. */
abstract class AnswerRoutes {
    @SporfSigned
    @Controller
    @RequestMapping("/mvc/signed")
    static class Signed extends AnswerRoutes {}

    @Controller
    @RequestMapping("/mvc/plain")
    static class Plain extends AnswerRoutes {}

    @GetMapping("/json")
    @ResponseBody
    Map<String, String> json() {
        return Map.of("word", "Grüße");
    }

    @GetMapping("/view")
    ModelAndView view() {
        return new ModelAndView("greeting", Map.of("name", "Zoë"));
    }

    @GetMapping("/writer")
    void writer(@RequestParam String type, HttpServletResponse response) throws IOException {
        response.setContentType(type);
        response.getWriter().print("Grüße 日本");
        response.setCharacterEncoding("UTF-32");
    }

    @GetMapping("/flush")
    void flush(HttpServletResponse response) throws IOException {
        response.getWriter().print("before ");
        response.flushBuffer();
        response.setStatus(500);
        response.setHeader("Too-Late", "yes");
        response.getWriter().print(response.isCommitted());
    }

    @GetMapping("/reset")
    void reset(HttpServletResponse response) throws IOException {
        response.setHeader("Dropped", "yes");
        response.getWriter().print("dropped");
        response.reset();
        response.setHeader("Kept", "yes");
        response.getOutputStream().print("dropped too");
        response.resetBuffer();
        response.getOutputStream().print("kept");
    }

    @GetMapping("/length")
    void length(@RequestParam int stated, HttpServletResponse response) throws IOException {
        response.setContentLength(stated);
        response.getOutputStream().write("12345".getBytes(UTF_8));
        response.setHeader("Too-Late", "yes");
    }

    @GetMapping("/empty")
    ResponseEntity<Void> empty(@RequestParam int status) {
        return ResponseEntity.status(status).build();
    }

    @GetMapping("/go")
    String go(@RequestParam String view) {
        return view;
    }

    @GetMapping("/write-and-forward")
    void writeAndForward(@RequestParam String to, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        response.getOutputStream().print("dropped");
        request.getRequestDispatcher(to).forward(request, response);
    }

    @GetMapping("/include")
    void include(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        response.getOutputStream().print("[");
        request.getRequestDispatcher("/mvc/plain/json").include(request, response);
        response.getOutputStream().print("]");
    }

    @GetMapping("/tagged")
    ResponseEntity<String> tagged() {
        return ResponseEntity.ok()
                .eTag("\"v1\"")
                .cacheControl(CacheControl.maxAge(Duration.ofMinutes(1)))
                .body("tagged");
    }

    @GetMapping("/dated")
    ResponseEntity<String> dated() {
        return ResponseEntity.ok().lastModified(1_700_000_000_000L).body("dated");
    }

    @GetMapping("/shallow")
    ResponseEntity<String> shallow() {
        return ResponseEntity.ok().cacheControl(CacheControl.noCache()).body("shallow");
    }

    @GetMapping("/resource")
    @ResponseBody
    Resource resource() {
        return new ByteArrayResource("0123456789".getBytes(UTF_8));
    }
}
