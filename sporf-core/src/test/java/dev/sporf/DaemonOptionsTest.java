package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaemonOptionsTest {
    private static final String CLIENTS = "--sporf.daemon.clients=web, 7400";

    @Test
    void optionsAreSpeltAsProperties() {
        DaemonOptions options = DaemonOptions.parse(List.of(
                CLIENTS,
                "--sporf.tpm.device=/dev/tpmrm0",
                "--sporf.tpm.web-template=0x01c10003",
                "--sporf.time.url=http://a.example,http://b.example",
                "--sporf.keys.lifetime=2m",
                "--sporf.keys.precompute=False",
                "--sporf.epoch.min-interval=75",
                "--sporf.proofs.max-memory=64MB"));

        SporfSettings settings = options.settings();
        assertThat(options.clients()).containsExactly("web", "7400");
        assertThat(options.socket())
                .isEqualTo(SporfSettings.builder().build().daemon().socket());
        assertThat(options.timeout()).hasSeconds(10);
        assertThat(settings.epochs().maxWaiting()).isEqualTo(4096);
        assertThat(settings.root().templates().web()).isEqualTo(0x01c10003);
        assertThat(settings.root().timeUrls()).hasSize(2);
        assertThat(settings.keys().precompute()).isFalse();
        assertThat(settings.epochs().timing().keyLifetime()).hasSeconds(120);
        assertThat(settings.epochs().timing().minInterval()).hasMillis(75);
        assertThat(settings.epochs().maxProofMemory()).isEqualTo(64 << 20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --sporf.tpm.devise=/dev/tpmrm0   | no option --sporf.tpm.devise
            --sporf.max-body-size=1MB        | --sporf.max-body-size
            --sporf.tpm.device=              | Expected --NAME=VALUE
            /dev/tpmrm0                      | Expected --NAME=VALUE
            --sporf.daemon.clients=root      | given twice
            --sporf.keys.workers=two         | sporf.keys.workers is two: expected a whole number
            --sporf.keys.workers=0           | must be at least 1
            --sporf.keys.lifetime=1 minute   | expected a duration
            --sporf.keys.precompute=no       | expected true or false
            --sporf.keys.isolation=process   | sporf.keys.isolation is process
            --sporf.proofs.max-memory=1TiB   | expected a size
            """)
    void aWrongOptionIsNamed(String option, String complaint) {
        assertThatThrownBy(() -> DaemonOptions.parse(List.of(CLIENTS, option)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void nobodyMayConnectByDefault() {
        assertThatThrownBy(() -> DaemonOptions.parse(List.of())).hasMessageContaining("--sporf.daemon.clients=USER");
    }

    @Property(seed = "10")
    void anyValueIsTakenOrRefusedByName(@ForAll("names") String name, @ForAll String value) {
        try {
            assertThat(DaemonOptions.parse(List.of(CLIENTS, name + "=" + value)).clients())
                    .hasSize(2);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageContaining("sporf.");
        }
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of(Pattern.compile("(?m)^  (--\\S+)")
                .matcher(DaemonOptions.usage())
                .results()
                .map(name -> name.group(1))
                .toList());
    }
}
