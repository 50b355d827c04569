package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SporfSettingsTest {
    @Test
    void eachSettingOfTheBuildersHasAMethod() throws Exception {
        SporfSettings.Builder settings = SporfSettings.builder();
        PuzzleSettings.Builder puzzles = PuzzleSettings.builder();
        Map<Class<?>, Object> samples = Map.of(
                int.class,
                7,
                Integer.class,
                7,
                long.class,
                7777L,
                String.class,
                "x".repeat(32),
                Path.class,
                Path.of("x"),
                Duration.class,
                Duration.ofSeconds(7),
                URI.class,
                URI.create("http://a.example"),
                KeyIsolation.class,
                KeyIsolation.NONE,
                OnFailure.class,
                OnFailure.UNSIGNED,
                PuzzleMode.class,
                PuzzleMode.OFF);
        for (Object builder : List.of(settings, puzzles)) {
            for (Method method : builder.getClass().getMethods()) {
                if (method.getParameterCount() == 1
                        && method.getReturnType() == builder.getClass()
                        && samples.containsKey(method.getParameterTypes()[0])) {
                    method.invoke(builder, samples.get(method.getParameterTypes()[0]));
                }
            }
        }
        settings.scheme("cs-ots")
                .enrolment(true)
                .maxStaleness(Duration.ofSeconds(8))
                .keyLifetime(Duration.ofSeconds(8));

        Values values = settings.puzzles(puzzles.build()).build().values();

        // The paper's schemes need it as it is.
        assertThat(Settings.all())
                .filteredOn(setting -> setting.owner().isInBuilder() && values.isDefault(setting))
                .containsExactly(Settings.PRECOMPUTE);
    }

    @Test
    void theChoicesAreThePublicEnums() {
        assertThat(Settings.ISOLATION.kind().choices()).hasSameElementsAs(words(KeyIsolation.values()));
        assertThat(Settings.ON_FAILURE.kind().choices()).hasSameElementsAs(words(OnFailure.values()));
        assertThat(Settings.PUZZLE_MODE.kind().choices()).hasSameElementsAs(words(PuzzleMode.values()));
    }

    @Test
    void aPropertyIsSetFromTextOrAValue() {
        SporfSettings settings = SporfSettings.builder()
                .set("sporf.epoch.refresh", "3s")
                .set("sporf.keys.workers", 2)
                .set("sporf.puzzles.mode", "Off")
                .set("sporf.time.url", List.of(URI.create("http://a.example")))
                .poolSize(8)
                .set("sporf.keys.pool-size", null)
                .build();

        assertThat(settings.epochs().timing().refresh()).hasSeconds(3);
        assertThat(settings.root().timeUrls()).containsExactly(URI.create("http://a.example"));
        assertThat(settings.keys().workers()).isEqualTo(2);
        assertThat(settings.puzzles().mode()).isEqualTo(PuzzleMode.OFF);
        assertThat(settings.keys().poolSize()).isEqualTo(Settings.POOL_SIZE.fallback());
        for (String name : List.of("sporf.epoch.refresh", "sporf.paths", "sporf.daemon.clients", "sporf.nothing")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> SporfSettings.builder().set(name, 3))
                    .withMessageContaining(name);
        }
    }

    @Test
    void aBlankFromCodeIsNotTakenForTheDefault() {
        assertThat(SporfSettings.builder().tpmDevice("").build().root().tpmDevice())
                .isEmpty();
        assertThatIllegalArgumentException().isThrownBy(PuzzleSettings.builder().secret("")::build);
    }

    /** The last of each line is the one to be named. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            keys.pool-size=0
            max-body-size=2GB
            keys.lifetime=999ms
            epoch.retention=2d
            epoch.refresh=20s
            epoch.min-interval=20s
            keys.lifetime=1s epoch.min-interval=1s
            public-url=http://a.example/?q
            time.url=ftp://a.example
            time.url=http://a.example,http://a.example
            time.url=http://a,http://b,http://c,http://d,http://e
            enrolment.enabled=true
            tpm.web-template=1
            tpm.time-template=1
            keys.scheme=rot13
            keys.scheme=cs-ots keys.precompute=false
            puzzles.min-bits=23
            puzzles.secret=short
            keys.isolation=process ima.log=none
            keys.isolation=process daemon.socket=
            """)
    void whatCannotWorkIsRefusedByName(String line) {
        SporfSettings.Builder builder = SporfSettings.builder();
        List<String[]> given = Stream.of(line.split(" ", -1))
                .map(one -> ("sporf." + one).split("=", 2))
                .toList();
        given.forEach(setting -> builder.set(setting[0], setting[1]));

        assertThatIllegalArgumentException()
                .isThrownBy(builder::build)
                .withMessageContaining(given.get(given.size() - 1)[0]);
    }

    private static List<String> words(Enum<?>[] constants) {
        return Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
    }
}
