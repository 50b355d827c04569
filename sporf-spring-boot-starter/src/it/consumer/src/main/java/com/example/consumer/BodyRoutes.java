package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.Filter;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Every way to read a request's body. Under /mvc/signed/listed, signing begins in the filter and not at the handler. */
abstract class BodyRoutes {
    @SporfSigned
    @RestController
    @RequestMapping({"/mvc/signed/body", "/mvc/signed/listed/body"})
    static class Signed extends BodyRoutes {}

    @RestController
    @RequestMapping({"/mvc/plain/body", "/mvc/plain/listed/body"})
    static class Plain extends BodyRoutes {}

    /** Reads ahead of Sporf's filter, as the request's X-Early says. */
    @Configuration
    static class Early {
        @Bean
        FilterRegistrationBean<Filter> earlyReader() {
            FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
                String how = ((HttpServletRequest) request).getHeader("X-Early");
                if ("parameter".equals(how)) {
                    request.getParameter("a");
                } else if ("byte".equals(how)) {
                    request.getInputStream().read();
                }
                chain.doFilter(request, response);
            });
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 1);
            return registration;
        }
    }

    @RequestMapping("/parameters")
    Map<String, String[]> parameters(HttpServletRequest request) {
        return new TreeMap<>(request.getParameterMap());
    }

    @PostMapping("/parts")
    List<String> parts(HttpServletRequest request) throws IOException, ServletException {
        return request.getParts().stream().map(Part::getName).toList();
    }

    @PostMapping("/stream")
    byte[] stream(HttpServletRequest request) throws IOException {
        return request.getInputStream().readAllBytes();
    }

    @PostMapping("/reader")
    List<String> reader(HttpServletRequest request) throws IOException {
        return request.getReader().lines().toList();
    }

    @PostMapping("/ignored")
    String ignored() {
        return "ignored";
    }

    @PostMapping("/listener")
    void listener(HttpServletRequest request, HttpServletResponse response) throws IOException {
        AsyncContext async = request.startAsync();
        ServletInputStream in = request.getInputStream();
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        in.setReadListener(new ReadListener() {
            @Override
            public void onDataAvailable() throws IOException {
                byte[] buffer = new byte[1000];
                while (!in.isFinished() && in.isReady()) {
                    read.write(buffer, 0, Math.max(0, in.read(buffer)));
                }
            }

            @Override
            public void onAllDataRead() throws IOException {
                response.getOutputStream()
                        .print(read.size() + " " + read.toString("ISO-8859-1").hashCode());
                async.complete();
            }

            @Override
            public void onError(Throwable failure) {
                async.complete();
            }
        });
    }
}
