package com.example.consumer;

import dev.sporf.spring.UnverifiedResponseException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** The application as a client of another, from properties alone. */
@RestController
@ConditionalOnProperty("sporf.clients.peer.url")
class NamedCalls {
    interface Peer {
        @GetExchange("/ops/{route}")
        String get(@PathVariable String route);

        @PostExchange("/ops/echo")
        String echo(@RequestBody String body);
    }

    private final Peer peer;

    NamedCalls(@Qualifier("peer") RestClient.Builder builder) {
        peer = HttpServiceProxyFactory.builderFor(RestClientAdapter.create(builder.build()))
                .build()
                .createClient(Peer.class);
    }

    @GetMapping("/ops/peer/{route}")
    String call(@PathVariable String route) {
        try {
            return route.equals("echo") ? peer.echo("ping") : peer.get(route);
        } catch (UnverifiedResponseException e) {
            return e.getMessage();
        }
    }
}
