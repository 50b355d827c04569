package dev.sporf.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** The settings can be spelt in every way that Spring's own can. */
@ExtendWith(OutputCaptureExtension.class)
class SporfPropertiesTest {
    @Test
    void yaml(CapturedOutput output) throws IOException {
        String yaml = """
                sporf:
                  paths:
                    - /a/{id:\\d{1,3}}
                    - /b
                  puzzles.mode: off
                  onFailure: UNSIGNED
                  tpm.web-template: 0x01c10003
                  keys.precompute: no
                  epoch.refresh: PT3S
                  epoch.retention: ${absent:90000}
                  proofs.max-memory: 1TB
                """;
        ByteArrayResource file = new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8));

        SporfProperties properties =
                of(new YamlPropertySourceLoader().load("yaml", file).get(0));

        assertThat(properties.get(Settings.PATHS)).containsExactly("/a/{id:\\d{1,3}}", "/b");
        assertThat(properties.get(Settings.PUZZLE_MODE)).isEqualTo("off");
        assertThat(properties.get(Settings.ON_FAILURE)).isEqualTo("unsigned");
        assertThat(properties.get(Settings.WEB_TEMPLATE)).isEqualTo(0x01c10003);
        assertThat(properties.get(Settings.PRECOMPUTE)).isFalse();
        assertThat(properties.get(Settings.REFRESH)).hasSeconds(3);
        assertThat(properties.get(Settings.RETENTION)).hasSeconds(90);
        assertThat(properties.get(Settings.MAX_PROOF_MEMORY)).isEqualTo(1L << 40);
        assertThat(output).doesNotContain("WARN");
    }

    @Test
    void environmentVariables() {
        SporfProperties properties = of(new SystemEnvironmentPropertySource(
                "systemEnvironment",
                Map.of("SPORF_KEYS_POOLSIZE", "8", "SPORF_STATE_DIR", "/var/x", "SPORF_PATHS_0", "/a")));

        assertThat(properties.get(Settings.POOL_SIZE)).isEqualTo(8);
        assertThat(properties.get(Settings.STATE_DIR)).isEqualTo(Path.of("/var/x"));
        assertThat(properties.get(Settings.PATHS)).containsExactly("/a");
    }

    @Test
    void blanksAndTrailingSpaces() {
        SporfProperties properties = of(new MapPropertySource(
                "file",
                Map.of(
                        "sporf.time.url",
                        "http://a.example, http://b.example,",
                        "sporf.keys.workers",
                        "",
                        "sporf.store",
                        "redis ",
                        "sporf.state-dir",
                        "",
                        "sporf.puzzles.secret",
                        " ",
                        "sporf.puzzles.known-clients",
                        "",
                        "sporf.public-url",
                        "")));

        assertThat(properties.get(Settings.TIME_URL)).containsExactly("http://a.example", "http://b.example");
        assertThat(properties.get(Settings.WORKERS)).isEqualTo(Settings.WORKERS.fallback());
        assertThat(properties.get(Settings.STORE)).isEqualTo("redis");
        assertThat(properties.get(Settings.STATE_DIR)).isEqualTo(Path.of(""));
        assertThat(properties.toSettings(null)).isNotNull();
    }

    @ParameterizedTest
    @CsvSource({"sporf.store, disk", "sporf.keys.workers, two", "sporf.time.url, a b", "sporf.puzzles.reserved, 41"})
    void aWrongValueIsNamed(String name, String value) {
        assertThatThrownBy(() ->
                        of(new MapPropertySource("file", Map.of(name, value))).toSettings(null))
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @CsvSource({"sporf.tpm.devcie", "sporf.daemon.clients", "sporf.paths.more", "sporf.keys"})
    void whatIsNoPropertyIsPointedOut(String name, CapturedOutput output) {
        of(new MapPropertySource("file", Map.of(name, "x")));

        assertThat(output).contains("WARN", name);
    }

    private static SporfProperties of(PropertySource<?> source) {
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(source);
        return new SporfProperties(environment);
    }
}
