package dev.sporf.spring.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.spring.UnverifiedResponseException;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.verifier.Reason;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.health.CompositeHealthContributor;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** What {@code sporf.clients} yields, through an {@code @HttpExchange} interface over either kind of client. */
@Tag("slow")
@ParameterizedClass
@ValueSource(booleans = {false, true})
class NamedClientTest {
    @TempDir
    static Path directory;

    private static Bank bank;

    @Parameter
    boolean reactive;

    interface Api {
        @GetExchange("/api/a")
        ResponseEntity<String> signed();

        @GetExchange("/plain/a")
        ResponseEntity<String> unsigned();

        @GetExchange
        String get(URI uri, @RequestHeader(name = "Authorization", required = false) String credential);

        @PostExchange
        String post(URI uri, @RequestBody String body);
    }

    @BeforeAll
    static void start() throws Exception {
        bank = new Bank(directory);
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool") + " -genkeypair -keyalg EC";
        String options = " -dname CN=bank -ext san=ip:127.0.0.1 -storepass password -keystore tls.p12";
        assertThat(Programs.run(directory, List.of((keytool + options).split(" ")))
                        .exit())
                .isZero();
    }

    @AfterAll
    static void stop() throws IOException {
        bank.close();
    }

    @BeforeEach
    void behave() {
        bank.relay.behave();
    }

    @Test
    void onlyWhatIsVerifiedIsReleased() {
        bank.application().run(context -> {
            Api api = api(context);
            assertThat(api.signed().getBody()).isEqualTo("GET");
            assertThat(api.signed().getHeaders().getETag()).isNull();
            assertThat(api.post(url("/api/a?q=é"), "!")).isEqualTo("POST!");
            assertThat(api.get(url("/api/gzip"), null)).hasSize(20_000);
            assertRejected(api::unsigned, Reason.UNSIGNED);

            bank.relay.change("/api/a", reply -> reply.body = "PUT".getBytes(UTF_8));
            assertRejected(api::signed, Reason.DIGEST_MISMATCH);
        });
    }

    @Test
    void whatIsAddedToTheBuilderComesBeforeVerification() {
        bank.application().run(context -> {
            // These would add a field after the binding, or drop the check.
            Api api = reactive
                    ? api(Bank.bean(context, WebClient.Builder.class)
                            .clone()
                            .build()
                            .mutate()
                            .filters(List::clear)
                            .defaultCookie("id", "7")
                            .filter((request, next) -> next.exchange(ClientRequest.from(request)
                                    .header("X-Late", "yes")
                                    .build())))
                    : api(Bank.bean(context, RestClient.Builder.class)
                            .clone()
                            .build()
                            .mutate()
                            .requestInterceptors(List::clear)
                            .defaultCookie("id", "7")
                            .requestInterceptor((request, body, execution) -> {
                                request.getHeaders().set("X-Late", "yes");
                                return execution.execute(request, body);
                            }));
            assertThat(api.get(url("/api/field?name=X-Late"), null)).isEqualTo("yes");
            assertThat(api.get(url("/api/field?name=Cookie"), null)).isEqualTo("id=7");
            assertRejected(api::unsigned, Reason.UNSIGNED);

            bank.relay.changeRequests(fields -> fields.set("X-Late", "no"));
            assertRejected(api::signed, Reason.WRONG_REQUEST);
        });
    }

    @Test
    void eachHopOfARedirectIsVerified() {
        measured(bank.application()).run(context -> {
            Api api = api(context);
            assertThat(api.post(url("/api/moved?status=307&to=/api/a"), "!")).isEqualTo("POST!");
            assertThat(api.post(url("/api/moved?status=303&to=/api/a"), "!")).isEqualTo("GET");
            assertThat(count(context, "sealed", "none")).isEqualTo(4);
            assertRejected(() -> api.get(url("/api/moved?status=302&to=/plain/a"), null), Reason.UNSIGNED);

            bank.relay.behave();
            assertRejected(() -> api.get(url("/plain/moved?status=302&to=/api/a"), null), Reason.UNSIGNED);
            assertThat(bank.relay.requests()).doesNotContain("GET /api/a");
        });
    }

    @Test
    void redirectsEndAndTakeNoCredentialToAnotherOrigin() {
        measured(bank.application("until=provisional")).run(context -> {
            Api api = api(context);
            String field = "/api/field?name=Authorization";
            assertThat(api.get(url("/api/moved?status=302&to=" + field), "secret"))
                    .isEqualTo("secret");
            assertThat(api.get(url("/api/moved?status=302&to=" + bank.server.url(field)), "secret"))
                    .isEqualTo("null");
            assertThatThrownBy(() -> api.get(url("/api/loop"), null)).hasMessageContaining("more than 10 times");
            assertThat(count(context, "unavailable", "none")).isOne();
        });
    }

    @Test
    void reportOnlyReleasesWhatFailsAndSaysSo() {
        measured(bank.application("report-only=true")).run(context -> {
            Api api = api(context);
            assertThat(api.signed().getHeaders().getETag()).isNotNull();
            assertThat(api.unsigned().getHeaders().getETag()).isNotNull();
            assertThat(api.get(url("/plain/moved?status=302&to=/plain/gzip"), null))
                    .hasSize(20_000);

            assertThat(count(context, "rejected", "unsigned")).isEqualTo(3);
            assertThat(health(context).getStatus()).isEqualTo(Status.UNKNOWN);
            assertThat(health(context).getDetails()).containsEntry("reason", "unsigned");
        });
    }

    @Test
    void verdictsAreHealthMetersAndSpanTags() {
        List<List<String>> spans = new CopyOnWriteArrayList<>();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStop(Observation.Context context) {
                spans.add(context.getAllKeyValues().stream()
                        .filter(tag -> tag.getKey().startsWith("sporf."))
                        .map(KeyValue::getValue)
                        .toList());
            }
        });
        measured(bank.application("sources=true"))
                .withBean(ObservationRegistry.class, () -> observations)
                .run(context -> {
                    assertThat(health(context).getStatus()).isEqualTo(Status.UNKNOWN);
                    assertRejected(api(context)::unsigned, Reason.UNSIGNED);
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                    api(context).signed();
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);

                    assertThat(count(context, "rejected", "unsigned")).isOne();
                    assertThat(count(context, "provisional", "none")).isOne();
                    await().untilAsserted(() -> assertThat(spans)
                            .containsExactlyInAnyOrder(
                                    List.of("bank", "unsigned", "rejected"), List.of("bank", "none", "provisional")));
                });
    }

    @Test
    void aBodyWithoutAnEndIsGivenUp() {
        measured(bank.application("max-body-size=1KB"))
                .withPropertyValues("spring.http.client.read-timeout=500ms")
                .run(context -> {
                    assertThatThrownBy(() -> api(context).get(bank.server.url("/plain/stalled"), null))
                            .isNotInstanceOf(UnverifiedResponseException.class);
                    bank.stalled.release();
                    assertThat(count(context, "unavailable", "none")).isOne();
                });
        bank.application("max-body-size=1KB")
                .run(context -> assertThatThrownBy(() -> api(context).get(bank.server.url("/plain/endless"), null))
                        .hasMessageContaining("limit of 1024 bytes"));
    }

    @Test
    void nothingIsSentWithoutAPolicy() {
        bank.application("policy=" + bank.server.url("/plain/a"), "publisher=" + bank.publisherFile)
                .run(context -> {
                    assertThatThrownBy(api(context)::signed)
                            .isInstanceOf(UnverifiedResponseException.class)
                            .hasMessageContaining("there is no policy");
                    assertThat(bank.relay.requests()).isEmpty();
                });
    }

    @Test
    void anSslBundleServesTheCallItsProofsAndThePolicy() {
        JksSslStoreDetails store = JksSslStoreDetails.forLocation("file:" + directory.resolve("tls.p12"))
                .withPassword("password");
        SslBundle tls = SslBundle.of(new JksSslStoreBundle(store, store), SslBundleKey.of("password"));
        try (TamperingRelay secure = new TamperingRelay(bank.server.url("/"), Optional.of(tls.createSslContext()))) {
            bank.application("url=" + secure.url())
                    .run(context -> assertThatThrownBy(api(context)::signed).hasMessageContaining("PKIX"));
            bank.application(
                            "url=" + secure.url(),
                            "policy=" + secure.url().resolve("/plain/policy"),
                            "publisher=" + bank.publisherFile,
                            "ssl.bundle=own")
                    .withPropertyValues(
                            "spring.ssl.bundle.jks.own.truststore.location=" + store.location(),
                            "spring.ssl.bundle.jks.own.truststore.password=password")
                    .run(context -> {
                        assertThat(api(context).signed().getBody()).isEqualTo("GET");
                        assertThat(health(context).getDetails()).containsEntry("policySequence", 7L);
                    });
        }
    }

    private Api api(ApplicationContext context) {
        return reactive
                ? api(Bank.bean(context, WebClient.Builder.class))
                : api(Bank.bean(context, RestClient.Builder.class));
    }

    private static Api api(RestClient.Builder builder) {
        return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(builder.build()))
                .build()
                .createClient(Api.class);
    }

    private static Api api(WebClient.Builder builder) {
        return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(builder.build()))
                .build()
                .createClient(Api.class);
    }

    private static URI url(String target) {
        return bank.relay.url().resolve(target);
    }

    private static ApplicationContextRunner measured(ApplicationContextRunner application) {
        return application.withBean(MeterRegistry.class, SimpleMeterRegistry::new);
    }

    private static double count(ApplicationContext context, String verdict, String reason) {
        return context.getBean(MeterRegistry.class)
                .get("sporf.client.verdicts")
                .tags("client", "bank", "verdict", verdict, "reason", reason)
                .counter()
                .count();
    }

    private static Health health(ApplicationContext context) {
        return ((HealthIndicator)
                        context.getBean(CompositeHealthContributor.class).getContributor("bank"))
                .health();
    }

    private static void assertRejected(ThrowingCallable call, Reason reason) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        UnverifiedResponseException.class,
                        e -> assertThat(e.verdict().reason()).hasValue(reason));
    }
}
