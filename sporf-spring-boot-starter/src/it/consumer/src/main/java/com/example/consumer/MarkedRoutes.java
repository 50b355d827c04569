package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.CompletableFuture;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** The places where the annotation can stand, and functional routes, which have none. */
@Configuration(proxyBeanMethods = false)
class MarkedRoutes {
    @SporfSigned
    @Retention(RetentionPolicy.RUNTIME)
    @interface Audited {}

    @SporfSigned
    interface SignedType {}

    interface SignedMethod {
        @SporfSigned
        @GetMapping("/mvc/marked/interface-method")
        String declared();
    }

    @Controller
    @ResponseBody
    public interface Proxied {
        @GetMapping("/mvc/marked/proxied")
        String get();
    }

    @RestController
    static class Methods implements SignedMethod {
        @SporfSigned
        @GetMapping("/mvc/marked/method")
        String method() {
            return "ok";
        }

        @Audited
        @GetMapping("/mvc/marked/meta")
        String meta() {
            return "ok";
        }

        @Override
        public String declared() {
            return "ok";
        }

        @GetMapping("/mvc/marked/not")
        String not() {
            return "ok";
        }
    }

    @RestController
    static class Implementing implements SignedType {
        @GetMapping("/mvc/marked/interface")
        String get() {
            return "ok";
        }
    }

    @SporfSigned
    static class BehindProxy implements Proxied {
        @Override
        public String get() {
            return "ok";
        }
    }

    @Bean
    Proxied proxied() {
        return (Proxied) new ProxyFactory(new BehindProxy()).getProxy();
    }

    @Bean
    RouterFunction<ServerResponse> functionalRoutes() {
        return RouterFunctions.route()
                .GET("/fn/now", request -> ServerResponse.ok().body("ok"))
                .GET(
                        "/fn/later",
                        request -> ServerResponse.async(CompletableFuture.supplyAsync(
                                () -> ServerResponse.ok().body("ok"))))
                .GET("/fn/events", request -> ServerResponse.sse(MarkedRoutes::sendOne))
                .build();
    }

    private static void sendOne(ServerResponse.SseBuilder events) {
        try {
            events.send("first");
        } catch (IOException e) {
            events.error(e);
        }
    }
}
