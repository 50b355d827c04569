package dev.sporf.spring.clients;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.spring.VerifyingInterceptor;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.web.client.RestClientCustomizer;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.web.client.RestClient;

/** How {@code sporf.clients} is read, and what is refused. */
@Tag("slow")
class ClientSetupTest {
    @TempDir
    static Path directory;

    private static Bank bank;

    record Injected(
            RestClient.Builder boots, @Qualifier("bank") RestClient.Builder named) {}

    @BeforeAll
    static void start() throws Exception {
        bank = new Bank(directory);
        Files.write(directory.resolve("signed.json"), bank.signedPolicy());
        Files.writeString(
                directory.resolve("other.pem"),
                P256PrivateKey.generate().publicKey().pem());
    }

    @AfterAll
    static void stop() throws IOException {
        bank.close();
    }

    @Test
    void bootsOwnBuilderStaysTheDefaultAndItsCustomizersApply() {
        bank.application()
                .withBean(Injected.class)
                .withBean(RestClientCustomizer.class, () -> builder -> builder.defaultHeader("X-Own", "yes"))
                .run(context -> {
                    Injected builders = context.getBean(Injected.class);
                    String unsigned = bank.server.url("/plain/a").toString();
                    assertThat(get(builders.boots(), unsigned)).isEqualTo("GET");
                    assertThat(get(context.getBean(RestClient.Builder.class), unsigned))
                            .isEqualTo("GET");
                    assertThatThrownBy(() -> get(builders.named(), unsigned)).hasMessageContaining("unsigned");
                    assertThat(get(builders.named(), "/api/field?name=X-Own")).isEqualTo("yes");
                    assertThat(Bank.bean(context, VerifyingInterceptor.class)).isNotNull();
                });
    }

    @Test
    void aPolicyAndItsPublisherMayBeInAJarAndSavedAsWindowsDoes() throws IOException {
        Path jar = directory.resolve("resources.jar");
        Map<String, String> files = Map.of(
                "plain.json", bank.policy.toJson(),
                "signed.json", new String(bank.signedPolicy(), UTF_8),
                "bank.pem", Files.readString(bank.publisherFile));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue().replace("\n", "\r\n").getBytes(UTF_16));
            }
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            assertVerifies(bank.application("policy=classpath:plain.json").withClassLoader(loader));
            assertVerifies(bank.application("policy=classpath:signed.json", "publisher=classpath:bank.pem")
                    .withClassLoader(loader));
        }
    }

    @Test
    void theEnvironmentWillDoAndAKeyMayBeInIt() throws IOException {
        Map<String, Object> variables = Map.of(
                "SPORF_CLIENTS_BANK_URL", bank.relay.url().toString(),
                "SPORF_CLIENTS_BANK_POLICY", "file:" + directory.resolve("signed.json"),
                "SPORF_CLIENTS_BANK_PUBLISHER", Files.readString(bank.publisherFile));
        assertVerifies(Bank.bareApplication()
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables))));
    }

    @Test
    void neitherActuatorNorMetersAreNeeded() {
        assertVerifies(bank.application()
                .withClassLoader(new FilteredClassLoader("io.micrometer.core", "org.springframework.boot.actuate")));
    }

    @Test
    void aDemandAndAnExemptionReachTheVerifier() {
        bank.application("min-release=2")
                .run(context -> assertThatThrownBy(() -> get(Bank.bean(context, RestClient.Builder.class), "/api/a"))
                        .hasMessageContaining("wrong-release"));
        AtomicBoolean proofsHadHeader = new AtomicBoolean();
        bank.relay.changeRequests(fields -> {
            fields.set("X-Tenant", "other");
            if (fields.containsKey("X-Proofs")) {
                proofsHadHeader.set(true);
            }
        });
        bank.application("exempt-fields=X-Tenant,", "proof-headers.X-Proofs=yes")
                .run(context -> {
                    RestClient.Builder builder = Bank.bean(context, RestClient.Builder.class);
                    assertThat(get(builder.defaultHeader("X-Tenant", "own"), "/api/a"))
                            .isEqualTo("GET");
                });
        bank.relay.behave();
        assertThat(proofsHadHeader).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bank.publsher=x                                     | [sporf.clients.bank.publsher] were left unbound
            bnak.policy=@/policy.json                           | sporf.clients.bnak.url is missing
            shop.url=http://127.0.0.1                           | sporf.clients.shop.policy is missing
            shop.ulr=http://127.0.0.1                           | [sporf.clients.shop.ulr] were left unbound
            Shop.url=http://127.0.0.1                           | sporf.clients.Shop has a name
            bank.url=bank.example                               | bank.url: expected an absolute http or https URL
            bank.policy=@/absent.json                           | absent.json: no such file
            bank.policy=classpath:absent.json                   | bank.policy: classpath:absent.json
            bank.policy=http://127.0.0.1/policy                 | one at a URL must be signed
            bank.policy=@/signed.json                           | this is a signed policy
            bank.publisher=@/bank.pem                           | bank.policy: malformed
            bank.policy=@/signed.json bank.publisher=@/other.pem | bank.policy: wrong-publisher
            bank.publisher=@/policy.json                        | bank.publisher: expected
            bank.publisher=http://127.0.0.1/key                 | bank.publisher cannot be a URL
            bank.threshold=2                                    | need a publisher
            bank.ssl.bundle=absent                              | has none named absent
            bank.read-timeout=0                                 | bank.read-timeout must be
            bank.max-body-size=2GB                              | bank.max-body-size
            bank.until=seeled                                   | sporf.clients.bank.until
            """)
    void aWrongPropertyStopsStartUpEvenIfThatIsLazy(String properties, String cause) {
        ApplicationContextRunner application = bank.application()
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()));
        for (String property : properties.split(" ", -1)) {
            application =
                    application.withPropertyValues("sporf.clients." + property.replace("@", directory.toString()));
        }
        application.run(context -> assertThat(context).getFailure().hasStackTraceContaining(cause));
    }

    private static void assertVerifies(ApplicationContextRunner application) {
        application.run(context -> assertThat(get(Bank.bean(context, RestClient.Builder.class), "/api/a"))
                .isEqualTo("GET"));
    }

    private static String get(RestClient.Builder builder, String target) {
        return builder.build().get().uri(target).retrieve().body(String.class);
    }
}
