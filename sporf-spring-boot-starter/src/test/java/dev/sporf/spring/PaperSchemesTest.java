package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.verifier.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.web.client.RestClient;

@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
@Tag("slow")
class PaperSchemesTest {
    @TempDir
    Path directory;

    @Test
    void theSameAnnotationSignsAndTheInterceptorLeases(CapturedOutput output) throws Exception {
        try (RunningApp app = RunningApp.start(
                directory,
                "sporf.keys.scheme=cs-ots-1024",
                "sporf.keys.max-lease=2",
                "sporf.epoch.refresh=100ms",
                "server.tomcat.max-http-response-header-size=3KB")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> app.status().poolAvailable() >= 16);
            List<String> leases = new ArrayList<>();
            RestClient client = RestClient.builder()
                    .requestInterceptor(VerifyingInterceptor.of(Policy.trustOnFirstUse(app.url(""))))
                    .requestInterceptor((request, body, execution) -> {
                        leases.add(request.getHeaders().getFirst("Sporf-Lease"));
                        return execution.execute(request, body);
                    })
                    .build();

            for (int i = 0; i < 4; i++) {
                assertThat(client.get().uri(app.url("/signed")).retrieve().body(String.class))
                        .isEqualTo("sssss");
            }

            assertThat(leases.get(0)).isNull();
            assertThat(leases.get(1)).isNotNull().isEqualTo(leases.get(2)).isNotEqualTo(leases.get(3));
            assertThat(output).contains("Sporf is making a long-term key for cs-ots-1024", "for benchmarks only");
        }
    }

    @Test
    void aSignatureThatFitsInNoHeaderStopsStartUpBeforeTheSearchForPrimes(CapturedOutput output) {
        assertThatThrownBy(() -> RunningApp.start(
                        directory, "sporf.keys.scheme=cs-ots", "server.tomcat.max-http-response-header-size=4KB"))
                .rootCause()
                .hasMessageContaining("allows 4096");

        assertThat(output)
                .contains("APPLICATION FAILED TO START", "Set server.tomcat.max-http-response-header-size=8KB")
                .doesNotContain("long-term key");
    }
}
