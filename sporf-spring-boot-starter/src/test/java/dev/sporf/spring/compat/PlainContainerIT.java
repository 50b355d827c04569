package dev.sporf.spring.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.TrustRoot;
import dev.sporf.verifier.VerifiedResponse;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A WAR that is built outside the reactor from sporf-core alone, in containers that have no Spring. */
class PlainContainerIT {
    private static final Path PROJECT = TestData.root().resolve("sporf-spring-boot-starter/src/it/plain");

    @ParameterizedTest
    @CsvSource({"tomcat, OnTomcat.java", "jetty, OnJetty.java"})
    void sealsUnderAnSwtpm(String container, String launcher, @TempDir Path directory) throws Exception {
        try (Swtpm tpm = Swtpm.start(directory.resolve("tpm"));
                Service server = deploy(container, launcher, tpm, directory)) {
            String base = "http://127.0.0.1:" + server.awaitOutput("Listening on (\\d+)\\.") + "/plain";
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(URI.create(base)));

            VerifiedResponse greeting = client.send(
                            request(base + "/api/greeting?name=Zo%C3%AB").build())
                    .awaitSeal();
            assertThat(greeting.body()).asString(UTF_8).isEqualTo("Hello, Zoë");
            assertThat(greeting.root()).isEqualTo(TrustRoot.FIRST_USE);

            HttpRequest post = request(base + "/api/greeting")
                    .header("Content-Type", "application/json; charset=utf-8")
                    .POST(HttpRequest.BodyPublishers.ofString("{}"))
                    .build();
            assertThat(client.send(post).awaitSeal().body()).asString(UTF_8).isEqualTo("{}");

            HttpRequest form = request(base + "/api/greeting")
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString("name=form"))
                    .build();
            assertThat(client.send(form).awaitSeal().body()).asString(UTF_8).isEqualTo("Hello, form");

            VerifiedResponse failure =
                    client.send(request(base + "/api/greeting").build()).awaitSeal();
            assertThat(failure.body()).asString(UTF_8).isEqualTo("Failed with 400");

            Observed unsigned = Observed.get(HttpClient.newHttpClient(), request(base + "/greeting?name=you"));
            assertThat(unsigned.wire().body()).asString(UTF_8).isEqualTo("Hello, you");
            assertThat(unsigned.field("Signature")).isEmpty();
        }
    }

    @Test
    void coreBringsOnlyWhatItNeeds() throws IOException {
        try (ZipFile war = new ZipFile(built().resolve("plain.war").toFile())) {
            Stream<String> libraries = war.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".jar"))
                    .map(name -> name.replaceFirst("WEB-INF/lib/(.*?)-\\d.*", "$1"));

            assertThat(libraries)
                    .containsExactlyInAnyOrder(
                            "sporf-core", "bcprov-jdk18on", "jackson-core", "slf4j-api", "TSS.Java", "jspecify");
        }
    }

    @Test
    void theDocsShowThisListener() throws IOException {
        String source = Files.readString(PROJECT.resolve("src/main/java/com/example/plain/SporfListener.java"));

        assertThat(TestData.root().resolve("docs/spring.md"))
                .content(UTF_8)
                .contains(source.substring(source.indexOf("@WebListener")));
    }

    private static Service deploy(String container, String launcher, Swtpm tpm, Path directory) throws IOException {
        return Service.start(
                directory,
                List.of(
                        Programs.java(),
                        "-XX:TieredStopAtLevel=1",
                        "-Dtpm=" + tpm.device(),
                        "--class-path=" + libraries(container),
                        PROJECT.resolve("src/test/java/com/example/plain")
                                .resolve(launcher)
                                .toString(),
                        built().resolve("plain.war").toString()));
    }

    private static String libraries(String container) throws IOException {
        try (Stream<Path> jars = Files.list(built().resolve(container))) {
            return jars.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        }
    }

    private static Path built() {
        return OutsideBuild.of("plain", "war");
    }

    private static HttpRequest.Builder request(String url) {
        return HttpRequest.newBuilder(URI.create(url));
    }
}
