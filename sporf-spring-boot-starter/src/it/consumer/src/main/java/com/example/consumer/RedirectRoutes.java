package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.filter.RelativeRedirectFilter;

/** Ways to redirect. Each is served twice: under /mvc/signed and under /mvc/plain. */
abstract class RedirectRoutes {
    @SporfSigned
    @Controller
    @RequestMapping("/mvc/signed")
    static class Signed extends RedirectRoutes {}

    @Controller
    @RequestMapping("/mvc/plain")
    static class Plain extends RedirectRoutes {}

    /** A filter ahead of Sporf's, whose wrapper makes the redirect itself and commits it. */
    @Configuration(proxyBeanMethods = false)
    static class SeeOther {
        @Bean
        FilterRegistrationBean<Filter> relativeRedirects() {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(new RelativeRedirectFilter());
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
            registration.addUrlPatterns("/mvc/signed/see-other", "/mvc/plain/see-other");
            return registration;
        }
    }

    @GetMapping({"/send-redirect", "/deep/{any}/send-redirect", "/see-other"})
    void sendRedirect(@RequestParam String to, HttpServletResponse response) throws IOException {
        response.getWriter().print("dropped");
        response.sendRedirect(to);
    }
}
