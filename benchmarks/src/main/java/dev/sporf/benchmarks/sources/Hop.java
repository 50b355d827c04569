package dev.sporf.benchmarks.sources;

import dev.sporf.Sporf;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.Filter;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** One server of a chain, in this process and on loopback. */
record Hop(ConfigurableApplicationContext context) implements AutoCloseable {
    /** {@code /<client>} answers with what the next hop says at the same path, and the last hop answers itself. */
    @EnableAutoConfiguration
    @RestController
    static class Application {
        private final AtomicLong cpuNanos = new AtomicLong();
        private final Map<String, RestClient> clients = new ConcurrentHashMap<>();
        private final BeanFactory beans;

        Application(BeanFactory beans) {
            this.beans = beans;
        }

        @SporfSigned
        @GetMapping("/{client}")
        String ask(@PathVariable("client") String client) {
            String builder = "sporf." + client + "RestClientBuilder";
            if (!beans.containsBean(builder)) {
                return "7";
            }
            return String.valueOf(clients.computeIfAbsent(
                            client,
                            name -> beans.getBean(builder, RestClient.Builder.class)
                                    .build())
                    .get()
                    .uri("/" + client)
                    .retrieve()
                    .body(String.class));
        }

        @Bean
        FilterRegistrationBean<Filter> cpuMeter() {
            FilterRegistrationBean<Filter> meter = new FilterRegistrationBean<>((request, response, chain) -> {
                long before = threadCpuNanos();
                chain.doFilter(request, response);
                cpuNanos.addAndGet(threadCpuNanos() - before);
            });
            meter.setOrder(Ordered.HIGHEST_PRECEDENCE);
            return meter;
        }
    }

    static Hop start(Path state, List<String> properties) {
        return new Hop(new SpringApplicationBuilder(Application.class)
                .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate")
                .properties("spring.main.banner-mode=off", "logging.level.root=error")
                .properties("sporf.state-dir=" + state, "sporf.proofs.linger=0")
                .properties(properties.toArray(String[]::new))
                .run());
    }

    static long threadCpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    URI url(String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    Sporf sporf() {
        return context.getBean(Sporf.class);
    }

    /** What its requests' threads have spent so far. */
    long cpuNanos() {
        return context.getBean(Application.class).cpuNanos.get();
    }

    @Override
    public void close() {
        context.close();
    }
}
