package dev.sporf.spring.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.sources.BackEnd;
import dev.sporf.internal.sources.SourceRelay;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.fetch.ProofForwarder;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** What a gateway needs once one of its clients has {@code sources}. */
@Configuration(proxyBeanMethods = false)
@Conditional(SourcesConfiguration.HasSources.class)
final class SourcesConfiguration {
    static boolean isOn(Environment environment) {
        return ClientProperties.of(environment).values().stream().anyMatch(ClientProperties::sources);
    }

    @Bean
    CallListener sporfSourceRecorder() {
        return new SourceRecorder();
    }

    @Bean
    static BeanPostProcessor sporfTrackedExecutors() {
        return new TrackedExecutors();
    }

    /** Never lazy: nothing asks for it, and the filter collects sources only once it is there. */
    @Bean
    @Lazy(false)
    SourceRelay sporfSourceRelay(NamedClients clients, WebApplicationContext context) {
        SourceRelay relay = new SourceRelay(clients.all().stream()
                .filter(client -> client.properties().sources())
                .collect(Collectors.toMap(NamedClient::name, SourcesConfiguration::backEnd)));
        relay.install(requireNonNull(context.getServletContext()));
        return relay;
    }

    private static BackEnd backEnd(NamedClient client) {
        ProofCredentials credentials = ProofCredentials.NONE.with(client.url(), client.properties()::proofHeaders);
        return new BackEnd(client.url(), new ProofForwarder(client.http(), credentials)::get);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MappedInterceptor.class)
    static final class Callables {
        @Bean
        MappedInterceptor sporfTrackedCallables() {
            return new MappedInterceptor(null, new TrackedCallables());
        }
    }

    static final class HasSources extends SpringBootCondition {
        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isOn(context.getEnvironment())
                    ? ConditionOutcome.match("a client has sources")
                    : ConditionOutcome.noMatch("no client has sources");
        }
    }
}
