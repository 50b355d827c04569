package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.VerifyingExchangeFilter;
import dev.sporf.spring.VerifyingInterceptor;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.WebClient;

/** Defines each client's beans. They are injected only by its name as a qualifier, so Boot's own stay the default. */
final class ClientBeans implements ImportBeanDefinitionRegistrar {
    private static final String WEB_CLIENT = "org.springframework.web.reactive.function.client.WebClient";

    private final Environment environment;
    private final BeanFactory beans;

    ClientBeans(Environment environment, BeanFactory beans) {
        this.environment = environment;
        this.beans = beans;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (String name : ClientProperties.of(environment).keySet()) {
            Definer client = new Definer(name, registry, beans);
            client.define("RestClientBuilder", RestClient.Builder.class, this::restClient);
            client.define("VerifyingInterceptor", VerifyingInterceptor.class, NamedClient::interceptor);
            if (ClassUtils.isPresent(WEB_CLIENT, ClientBeans.class.getClassLoader())) {
                Reactive.define(client, beans);
            }
        }
    }

    private RestClient.Builder restClient(NamedClient client) {
        // Boot's has the application's converters and customizers. In Boot 4 it is in a module of its own.
        RestClient.Builder builder = beans.containsBean("restClientBuilder")
                ? beans.getBean("restClientBuilder", RestClient.Builder.class).clone()
                : RestClient.builder();
        beans.getBeanProvider(ObservationRegistry.class).ifUnique(builder::observationRegistry);
        JdkClientHttpRequestFactory factory = new JdkClientHttpRequestFactory(client.http());
        factory.setReadTimeout(client.readTimeout());
        return new VerifiedLast<>(
                        RestClient.Builder.class,
                        RestClient.class,
                        RestClient.Builder::clone,
                        last -> last.requestInterceptor(client.interceptor()).build())
                .builder(builder.baseUrl(client.url()).requestFactory(factory));
    }

    private record Definer(String name, BeanDefinitionRegistry registry, BeanFactory beans) {
        <T> void define(String suffix, Class<T> type, Function<NamedClient, T> maker) {
            RootBeanDefinition bean = new RootBeanDefinition(
                    type,
                    () -> maker.apply(
                            beans.getBean(NamedClients.class).find(name).orElseThrow()));
            bean.setScope(BeanDefinition.SCOPE_PROTOTYPE);
            bean.setDefaultCandidate(false);
            bean.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
            registry.registerBeanDefinition("sporf." + name + suffix, bean);
        }
    }

    /** Loaded only with WebFlux. */
    private static final class Reactive {
        static void define(Definer client, BeanFactory beans) {
            client.define("WebClientBuilder", WebClient.Builder.class, named -> webClient(named, beans));
            client.define(
                    "VerifyingExchangeFilter",
                    VerifyingExchangeFilter.class,
                    named -> VerifyingExchangeFilter.like(named.interceptor()));
        }

        private static WebClient.Builder webClient(NamedClient client, BeanFactory beans) {
            WebClient.Builder builder = beans.containsBean("webClientBuilder")
                    ? beans.getBean("webClientBuilder", WebClient.Builder.class).clone()
                    : WebClient.builder();
            beans.getBeanProvider(ObservationRegistry.class).ifUnique(builder::observationRegistry);
            ExchangeFilterFunction verifying =
                    VerifyingExchangeFilter.like(client.interceptor()).andThen(within(client.readTimeout()));
            return new VerifiedLast<>(
                            WebClient.Builder.class,
                            WebClient.class,
                            WebClient.Builder::clone,
                            last -> last.filter(verifying).build())
                    .builder(builder.baseUrl(client.url().toString())
                            .clientConnector(new JdkClientHttpConnector(client.http())));
        }

        /** The connector's own time-out would leave out the body. */
        private static ExchangeFilterFunction within(Duration timeout) {
            return (request, next) -> next.exchange(request)
                    .timeout(timeout)
                    .map(response -> response.mutate()
                            .body(body -> body.timeout(timeout))
                            .build());
        }
    }
}
