package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpSession;
import java.security.Principal;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Routes behind Spring Security. Those under /secure are signed by sporf.paths. */
@RestController
class SecureRoutes {
    private final Map<String, HttpSession> sessions = new ConcurrentHashMap<>();

    @GetMapping("/secure/csrf")
    String csrf(CsrfToken token) {
        return token.getToken();
    }

    @PostMapping({"/secure/notes", "/secure/admin"})
    String note(@RequestParam String text) {
        return text;
    }

    @SporfSigned
    @RequestMapping("/account/name")
    String name(Principal user, @RequestParam(defaultValue = "") String greeting) {
        return greeting + user.getName();
    }

    @SporfSigned
    @GetMapping("/account/later")
    Callable<String> later() {
        return () -> "later";
    }

    @GetMapping("/account/watch")
    String watch(HttpSession session) {
        sessions.put(session.getId(), session);
        return session.getId();
    }

    @GetMapping("/sessions/{id}/last-accessed")
    long lastAccessed(@PathVariable String id) {
        return sessions.get(id).getLastAccessedTime();
    }
}
