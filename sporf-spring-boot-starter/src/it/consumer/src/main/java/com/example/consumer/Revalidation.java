package com.example.consumer;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.http.CacheControl;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.filter.ShallowEtagHeaderFilter;

/** Puts ShallowEtagHeaderFilter before the /shallow routes, and tells what a browser's cache hides: their statuses. */
@RestController
class Revalidation {
    private final List<Integer> statuses = new CopyOnWriteArrayList<>();

    @Bean
    FilterRegistrationBean<Filter> shallowEtags() {
        Filter etags = new ShallowEtagHeaderFilter();
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
            etags.doFilter(request, response, chain);
            if ("noted".equals(((HttpServletRequest) request).getQueryString())) {
                statuses.add(((HttpServletResponse) response).getStatus());
            }
        });
        registration.addUrlPatterns("/mvc/signed/shallow", "/mvc/plain/shallow");
        return registration;
    }

    @GetMapping("/mvc/noted-statuses")
    List<Integer> statuses() {
        return statuses;
    }

    /** What Sporf must never do: a 304 with the digest of its own empty body. */
    @GetMapping("/mvc/poisoned")
    ResponseEntity<String> poisoned(WebRequest request, HttpServletResponse response) {
        if (request.getHeader("If-None-Match") != null) {
            response.setHeader("Unencoded-Digest", "sha-256=:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=:");
        }
        return ResponseEntity.ok()
                .eTag("\"v1\"")
                .cacheControl(CacheControl.noCache())
                .body("poisoned");
    }
}
