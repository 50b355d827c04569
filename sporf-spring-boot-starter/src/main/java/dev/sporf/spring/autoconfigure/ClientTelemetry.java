package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.CheckedExchange;
import io.micrometer.common.KeyValues;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.SenderContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

/** Verdicts as span tags and meters. Every value is a client's name or an enum's, so no server can add one. */
@Configuration(proxyBeanMethods = false)
final class ClientTelemetry {
    /** They are of high cardinality only in name: the meter {@code http.client.requests} must keep one set of tags. */
    @Bean
    CallListener sporfSpanTags(ObjectProvider<ObservationRegistry> registries) {
        Supplier<Optional<ObservationRegistry>> registry = unique(registries);
        return (client, attributes) -> {
            Optional<Observation.Context> span = spanOf(attributes, registry.get());
            return exchange -> span.ifPresent(context -> context.addHighCardinalityKeyValues(KeyValues.of(
                    "sporf.client", client.name(),
                    "sporf.verdict", exchange.outcome().toString(),
                    "sporf.reason", reason(exchange))));
        };
    }

    /** WebClient's observation is among the attributes, and RestClient has made its own the current one. */
    private static Optional<Observation.Context> spanOf(
            Map<String, Object> attributes, Optional<ObservationRegistry> registry) {
        Optional<Observation> current = registry.map(ObservationRegistry::getCurrentObservation);
        return Stream.concat(attributes.values().stream(), current.stream())
                .filter(Observation.class::isInstance)
                .map(observation -> ((Observation) observation).getContext())
                .filter(SenderContext.class::isInstance)
                .findFirst();
    }

    private static String reason(CheckedExchange exchange) {
        return exchange.reason().map(Object::toString).orElse("none");
    }

    /** Looked up at the first call, since a registry's own beans may want a client. */
    private static <T> Supplier<Optional<T>> unique(ObjectProvider<T> beans) {
        return SingletonSupplier.of(() -> Optional.ofNullable(beans.getIfUnique()))::obtain;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static final class Verdicts {
        @Bean
        CallListener sporfVerdictMeters(ObjectProvider<MeterRegistry> registries) {
            Supplier<Optional<MeterRegistry>> registry = unique(registries);
            return (client, attributes) -> exchange -> registry.get()
                    .ifPresent(meters -> Counter.builder("sporf.client.verdicts")
                            .description("Requests of a verifying client, by how they ended")
                            .tag("client", client.name())
                            .tag("verdict", exchange.outcome().toString())
                            .tag("reason", reason(exchange))
                            .register(meters)
                            .increment());
        }
    }
}
