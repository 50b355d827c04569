package dev.sporf.spring.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.spring.SporfSigned;
import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import dev.sporf.spring.autoconfigure.SporfWebFluxAutoConfiguration;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** No signer where there is nothing to sign, and never an unsigned answer where there is. */
@Tag("slow")
class NoSignerTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @TempDir
    Path directory;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    @RestController
    static class Unannotated {
        @GetMapping("/plain")
        String plain() {
            return "plain";
        }

        @GetMapping("/by-hand")
        String byHand(HttpServletRequest request) throws IOException {
            return SporfFilter.sign(request) ? "signed" : null;
        }
    }

    interface Contract {
        @SporfSigned
        @GetMapping("/annotated")
        String annotated();
    }

    @RestController
    static class Annotated implements Contract {
        @Override
        public String annotated() {
            return "signed";
        }
    }

    record WantsSporf(Sporf sporf) {}

    record WantsFilter(SporfFilter filter) {}

    @Test
    void nothingStartsUntilARouteAsksAndWhileThatFailsTheRouteIsRefused() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (ConfigurableApplicationContext context = servlet()) {
            MeterRegistry meters = new SimpleMeterRegistry();
            context.getBean(MeterBinder.class).bindTo(meters);
            assertThat(get(context, "/plain").body()).isEqualTo("plain");
            assertThat(get(context, "/sporf/v1/identity").statusCode()).isEqualTo(503);
            assertThat(context.getBean(HealthIndicator.class).health().getStatus())
                    .isEqualTo(Status.UP);
            assertThat(meters.get("sporf.signing").gauge().value()).isNaN();
            assertThat(state()).doesNotExist();
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("sporf-") && !before.contains(thread));

            Files.writeString(state(), "not a directory");
            assertThat(get(context, "/by-hand").statusCode()).isEqualTo(503);

            Files.delete(state());
            assertThat(get(context, "/by-hand").headers().firstValue("Signature"))
                    .isPresent();
            assertSealed(context, "/by-hand");
            assertThat(meters.get("sporf.signing").gauge().value()).isOne();
        }
    }

    @Test
    void aControllerThatIsMappedAfterStartUpIsEnrolledAndSigned() throws Exception {
        try (ConfigurableApplicationContext context = servlet()) {
            RequestMappingHandlerMapping mapping = context.getBean(RequestMappingHandlerMapping.class);
            mapping.registerMapping(
                    RequestMappingInfo.paths("/late")
                            .options(mapping.getBuilderConfiguration())
                            .build(),
                    new Annotated(),
                    Annotated.class.getMethod("annotated"));

            assertSealed(context, "/late");
        }
    }

    @Test
    void aLazyControllerOrABeanOfTheSignerStartsItAtOnce() {
        WebApplicationContextRunner application = runner();
        Stream.of(
                        application.withBean(Annotated.class, Annotated::new, bean -> bean.setLazyInit(true)),
                        application.withBean(WantsSporf.class),
                        application.withBean(WantsFilter.class),
                        application.withBean(
                                SporfSettings.class,
                                () -> TestServer.settings(directory).build()))
                .forEach(signing -> signing.run(context ->
                        assertThat(context.getBean(Sporf.class).isRunning()).isTrue()));
        application.run(
                context -> assertThat(context.getBean(Sporf.class).isRunning()).isFalse());
    }

    @ParameterizedTest
    @ValueSource(strings = {"paths=/a", "verifier-paths=/a", "enabled=true"})
    void soDoesAPropertyThatAsksForIt(String property) {
        runner().withPropertyValues("sporf." + property)
                .run(context ->
                        assertThat(context.getBean(Sporf.class).isRunning()).isTrue());
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aWebFluxServerWithTheAnnotationDoesNotStartAndSaysWhy(CapturedOutput output) {
        assertThatThrownBy(() -> application(Annotated.class)
                        .web(WebApplicationType.REACTIVE)
                        .lazyInitialization(true)
                        .run())
                .isInstanceOf(IllegalStateException.class);

        assertThat(output)
                .contains("APPLICATION FAILED TO START", "Annotated has @SporfSigned", "would go out unsigned");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sporf.paths=/a", "sporf.verifier-paths=/a", "sporf.static.enabled=true"})
    void norDoesOneWithAPropertyUnlessSporfIsOff(String property) {
        ReactiveWebApplicationContextRunner application = new ReactiveWebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SporfWebFluxAutoConfiguration.class));
        application.run(context -> assertThat(context).hasNotFailed());
        application
                .withPropertyValues(property)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining(property.substring(0, property.indexOf('=')) + " is set"));
        application
                .withPropertyValues(property, "sporf.enabled=false")
                .run(context -> assertThat(context).hasNotFailed());
    }

    private Path state() {
        return directory.resolve("state");
    }

    private WebApplicationContextRunner runner() {
        return new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SporfAutoConfiguration.class))
                .withPropertyValues("sporf.state-dir=" + state(), "sporf.keys.pool-size=64");
    }

    private ConfigurableApplicationContext servlet() {
        return application(Unannotated.class).run();
    }

    private SpringApplicationBuilder application(Class<?> controller) {
        return new SpringApplicationBuilder(Application.class, controller)
                .properties("server.port=0", "server.address=127.0.0.1", "server.shutdown=immediate")
                .properties("sporf.proofs.linger=0", "sporf.keys.pool-size=64")
                .properties(Map.of("sporf.state-dir", state().toString()));
    }

    private static URI url(ConfigurableApplicationContext context, String path) {
        return URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext context, String path) throws Exception {
        return HTTP.send(HttpRequest.newBuilder(url(context, path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static void assertSealed(ConfigurableApplicationContext context, String path) throws Exception {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(url(context, "")));
        assertThat(client.send(HttpRequest.newBuilder(url(context, path)).build())
                        .awaitSeal()
                        .body())
                .asString()
                .isEqualTo("signed");
    }
}
