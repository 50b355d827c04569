package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Handlers that meddle with how an answer travels. Each is served twice: under /mvc/signed and under /mvc/plain. */
abstract class FramingRoutes {
    @SporfSigned
    @Controller
    @RequestMapping({"/mvc/signed", "/account/signed"})
    static class Signed extends FramingRoutes {}

    @Controller
    @RequestMapping("/mvc/plain")
    static class Plain extends FramingRoutes {}

    /** Copies its parameters into the answer's fields, as a gateway copies a back end's. */
    @GetMapping("/relay")
    void relay(@RequestParam Map<String, String> fields, HttpServletResponse response) throws IOException {
        response.setStatus(Integer.parseInt(fields.getOrDefault("Status", "200")));
        response.setLocale(Locale.GERMANY);
        fields.forEach(response::addHeader);
        if (fields.containsKey("Trailer")) {
            response.setTrailerFields(() -> Map.of(fields.get("Trailer"), "last"));
        }
        if (!fields.containsKey("No-Body")) {
            response.getOutputStream().print(fields.containsKey("Event") ? "data:a\n\n" : "hello");
        }
    }

    @GetMapping("/interim")
    void interim(@RequestParam int status, HttpServletResponse response) throws IOException {
        response.setHeader("Link", "</site.css>; rel=preload; as=style");
        response.getWriter().print("hel");
        response.sendError(status);
        response.setHeader("Later", "yes");
        response.getWriter().print("lo");
    }

    /** Tomcat's own method. */
    @GetMapping("/early-hints")
    void earlyHints(HttpServletResponse response) throws IOException, ReflectiveOperationException {
        response.setHeader("Link", "</site.css>; rel=preload; as=style");
        ServletResponse container = response;
        while (container instanceof ServletResponseWrapper wrapper) {
            container = wrapper.getResponse();
        }
        container.getClass().getMethod("sendEarlyHints").invoke(container);
        response.getWriter().print("hello");
    }

    @GetMapping("/include-meddler")
    void includeMeddler(@RequestParam String how, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        response.getOutputStream().print("[");
        request.getRequestDispatcher("/mvc/plain/meddler").include(request, response);
        response.getOutputStream().print("]");
    }

    @GetMapping("/meddler")
    void meddler(@RequestParam String how, HttpServletResponse response) throws IOException {
        switch (how) {
            case "length" -> response.setContentLength(2);
            case "length-field" -> response.setHeader("Content-Length", "2");
            case "redirect" -> response.sendRedirect("/done");
            case "error" -> response.sendError(404);
            default -> response.reset();
        }
        response.getOutputStream().print("in");
    }
}
