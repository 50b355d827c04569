package dev.sporf.benchmarks.server;

import dev.sporf.SporfFilter;
import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import jakarta.servlet.Filter;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Serves the same 2.5 KB of JSON on a route for each way of signing. It listens on loopback. */
@SpringBootApplication(proxyBeanMethods = false)
public class BenchmarkServer {
    public static void main(String[] args) {
        start(args);
    }

    /** Starts the server in this process. */
    public static ConfigurableApplicationContext start(String... args) {
        return new SpringApplicationBuilder(BenchmarkServer.class)
                .properties("server.address=127.0.0.1", "server.tomcat.max-keep-alive-requests=-1")
                // With hundreds of threads on a few cores, the JIT compiler never gets its turn.
                .properties(
                        "server.tomcat.threads.max=" + 2 * Runtime.getRuntime().availableProcessors(),
                        "server.tomcat.threads.min-spare=1")
                .properties("spring.main.banner-mode=off", "logging.level.root=warn", "logging.level.dev.sporf=info")
                .properties("sporf.state-dir=benchmarks/target/state", "sporf.proofs.linger=0")
                .run(args);
    }

    /** Keeps Sporf's filter off the other routes, so that the baseline pays nothing for it. */
    @Bean
    FilterRegistrationBean<SporfFilter> sporfFilterRegistration(SporfFilter filter) {
        FilterRegistrationBean<SporfFilter> registration = new FilterRegistrationBean<>(filter);
        registration.setOrder(SporfAutoConfiguration.FILTER_ORDER);
        registration.setDispatcherTypes(SporfFilter.dispatcherTypes());
        registration.addUrlPatterns("/signed", "/passing");
        return registration;
    }

    @Bean
    FilterRegistrationBean<Filter> hashOnly() {
        return peer("/hash-only", new OneShotFilter(base -> new byte[64]));
    }

    @Bean
    FilterRegistrationBean<Filter> correttoEd25519() {
        return peer("/corretto-ed25519", new OneShotFilter(OneShotSigner.CORRETTO_ED25519.open()));
    }

    @Bean
    FilterRegistrationBean<Filter> correttoP256() {
        return peer("/corretto-p256", new OneShotFilter(OneShotSigner.CORRETTO_P256.open()));
    }

    private static FilterRegistrationBean<Filter> peer(String route, Filter filter) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
        registration.addUrlPatterns(route);
        return registration;
    }
}
