package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.settings.Owner;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/** Holds the manual's tables, and the metadata for IDEs, to the code. Only the starter's tests see every module. */
class ConfigurationPageTest {
    private static final String METADATA = "META-INF/spring-configuration-metadata.json";

    private static final String CLIENT = "dev.sporf.spring.autoconfigure.ClientProperties";

    /** The constants behind each figure of a row, in order. Those joined by {@code =} must agree. */
    private static final String LIMITS = """
            Server: one request for proofs | Seal.MAX_LEAVES=client/seal-batcher.js:MAX_LEAVES StaticProof.MAX_PATHS=client/static-batches.js:MAX_PATHS
            Server: a static file's path | StaticSpelling.MAX_PATH_BYTES=verifier/static-file.js:MAX_PATH_BYTES
            Server: a log | ServedLog.MAX_BYTES
            Server: measuring the class path | CodeDigest.MAX_FILES CodeInventory.MAX_CHANGES
            Server: a topic's message | Topic.MAX_MESSAGE_BYTES
            Server: a topic's backlog | SporfTopic.DEFAULT_BACKLOG Backlog.MAX_BYTES
            Server: a subscriber's lag | Subscription.MAX_QUEUED_BYTES
            Server: flushing a response that is no event stream | ResponseStream.LONGEST_FLUSHING
            Server: spent puzzles remembered | GuardSettings.DEFAULT_MAX_SPENT
            Daemon: connections (an application uses two) | Acceptor.MAX_CONNECTIONS
            Daemon: messages | Frame.MAX_SIGNING Frame.MAX_PROOF
            Time server: nonces in one quote | Batcher.MAX_NONCES
            Time server: a request | Listener.MAX_REQUEST_LINE_BYTES Listener.MAX_HEADER_BYTES
            Large files | Blocks.MAX_COUNT Blocks.MAX_BLOCK_SIZE FileMetadata.MAX_MIRRORS=blocks/metadata.js:MAX_MIRRORS
            Verifiers: a body, by default | BodyLimit.DEFAULT=client/options.js:DEFAULT_MAX_BODY_SIZE
            Verifiers: a key proof or seal | ProofClient.MAX_PROOF_BYTES=client/resources.js:MAX_PROOF_BYTES
            Verifiers: a log | ProofClient.MAX_LOG_BYTES=client/logs.js:MAX_LOG_BYTES LogReader.MAX_PART_BYTES=measurement/log-reader.js:MAX_PART_BYTES
            Verifiers: bound fields | Binding.MAX_FIELDS=http/binding.js:MAX_BOUND_FIELDS
            Verifiers: a signature or digest field | StructuredFields.MAX_LENGTH=http/structured-fields.js:MAX_LENGTH
            Verifiers: JSON | Json.MAX_DEPTH=wire/json.js:MAX_DEPTH Json.MAX_VALUES=wire/json.js:MAX_VALUES
            Java verifier: a response | Sender.DEFAULT_TIMEOUT Outgoing.MAX_REDIRECTS
            Java verifier: fetching a proof | ProofClient.REQUEST_TIMEOUT Deadline.LONGEST
            Java verifier: files | PolicyReader.MAX_BYTES Receipt.MAX_BYTES
            Java verifier: remembered | ServerProofs.KEPT_EPOCHS ServerProofs.KEPT_KEYS ServerLogs.KEPT_BYTES
            `sporf.js`: held requests | client/hold-queue.js:MAX_HELD
            Local proxy | LocalProxy.MAX_REQUESTS SiteRoute.TIMEOUT Subjects.REMEMBERED
            """;

    private static final Map<String, Long> UNITS = Map.of("", 1L, " KiB", 1L << 10, " MiB", 1L << 20, " minutes", 60L);

    @Test
    void everySettingIsListedOnceWithItsDefaultAndOwner() throws IOException {
        List<String> listed = table("Settings").stream()
                .map(row -> code(row.get(0)) + " " + code(row.get(1)) + " " + row.get(2))
                .toList();

        assertThat(listed)
                .containsExactlyElementsOf(Settings.all().stream()
                        .map(setting -> List.of(setting.name()) + " " + defaults(setting) + " " + word(setting.owner()))
                        .toList());
    }

    @Test
    void everyPropertyOfAClientIsListedOnceWithItsDefault() throws Exception {
        Parameter[] properties =
                Class.forName(CLIENT).getDeclaredConstructors()[0].getParameters();
        List<List<String>> rows = table("Clients");

        assertThat(rows)
                .map(row -> code(row.get(0)).get(0).replaceFirst("\\..*", ""))
                .containsExactlyElementsOf(Stream.of(properties)
                        .map(property -> DataObjectPropertyName.toDashedForm(property.getName()))
                        .toList());
        for (int row = 0; row < rows.size(); row++) {
            DefaultValue byDefault = properties[row].getAnnotation(DefaultValue.class);
            if (byDefault != null) {
                assertThat(code(rows.get(row).get(1))).containsExactly(byDefault.value());
            }
        }
    }

    @Test
    void everyLimitIsItsConstant() throws Exception {
        List<List<String>> rows = table("Limits");
        List<List<String>> constants =
                LIMITS.lines().map(ConfigurationPageTest::cells).toList();
        assertThat(rows)
                .map(row -> row.get(0))
                .isEqualTo(constants.stream().map(row -> row.get(0)).toList());

        for (int row = 0; row < rows.size(); row++) {
            List<Long> figures = matches(
                            "(\\d[\\d,]*)( KiB| MiB| minutes|)", rows.get(row).get(1))
                    .map(figure -> Long.parseLong(figure.group(1).replace(",", "")) * UNITS.get(figure.group(2)))
                    .toList();
            String[] names = constants.get(row).get(1).split(" ", -1);
            assertThat(figures).as(rows.get(row).get(0)).hasSameSizeAs(names);
            for (int i = 0; i < names.length; i++) {
                for (String name : names[i].split("=", -1)) {
                    assertThat(name.contains(":") ? inJavaScript(name) : inJava(name))
                            .as(name)
                            .isEqualTo(figures.get(i));
                }
            }
        }
    }

    @Test
    void theMetadataForIdesIsMadeFromTheTableAndThePage() throws IOException {
        List<JsonObject> properties = new ArrayList<>();
        List<JsonObject> hints = new ArrayList<>();
        for (List<String> row : table("Settings")) {
            Setting<?> setting = Settings.named(code(row.get(0)).get(0)).orElseThrow();
            if (setting.owner().isProperty()) {
                properties.add(describe(setting, row.get(3)));
            }
            if (!setting.kind().choices().isEmpty()) {
                List<JsonObject> values = setting.kind().choices().stream()
                        .map(choice -> new JsonObject().put("value", choice))
                        .toList();
                hints.add(new JsonObject().put("name", setting.name()).put("values", values));
            }
        }
        properties.add(new JsonObject()
                .put("name", "sporf.clients")
                .put("type", "java.util.Map<java.lang.String," + CLIENT + ">")
                .put(
                        "description",
                        "Clients that accept only verified responses, by name. Each needs a url and a policy."));
        byte[] json = Json.writeIndented(
                new JsonObject().put("properties", properties).put("hints", hints));
        Path made =
                Files.writeString(Path.of("target/spring-configuration-metadata.json"), new String(json, UTF_8) + "\n");

        assertThat(Path.of("target/classes", METADATA))
                .as("Copy %s to src/main/resources/%s", made, METADATA)
                .hasSameTextualContentAs(made);
    }

    private static JsonObject describe(Setting<?> setting, String meaning) {
        Class<?> type = setting.kind().type();
        // An IDE would offer resources for a Path.
        Map<Class<?>, String> inSpring = Map.of(
                Long.class,
                DataSize.class.getName(),
                List.class,
                "java.util.List<java.lang.String>",
                Path.class,
                "java.lang.String");
        String byDefault = setting.byDefault();
        return new JsonObject()
                .put("name", setting.name())
                .put("type", inSpring.getOrDefault(type, type.getName()))
                .put(
                        "description",
                        meaning.replaceAll("\\[(.*?)]\\(.*?\\)", "$1").replace("`", "") + ".")
                .putIfPresent("defaultValue", byDefault == null || byDefault.isEmpty() ? null : byDefault);
    }

    private static List<String> defaults(Setting<?> setting) {
        return Stream.of(setting.byDefault(), setting.inDaemon())
                .filter(text -> text != null && !text.isEmpty())
                .distinct()
                .toList();
    }

    private static String word(Owner owner) {
        return switch (owner) {
            case STARTER, APPLICATION -> "application";
            case BOTH -> "both";
            case DAEMON -> "daemon";
            case DAEMON_STRICTLY, DAEMON_ALONE -> "daemon only";
        };
    }

    /** A time is in seconds. */
    private static long inJava(String constant) throws Exception {
        String[] name = constant.split("\\.", -1);
        List<Class<?>> types = new ArrayList<>();
        for (String module : List.of("sporf-core", "sporf-verifier", "sporf-timeserver")) {
            Path sources = TestData.root().resolve(module + "/src/main/java");
            try (Stream<Path> files = Files.walk(sources)) {
                for (Path file :
                        files.filter(any -> any.endsWith(name[0] + ".java")).toList()) {
                    types.add(Class.forName(sources.relativize(file)
                            .toString()
                            .replace(".java", "")
                            .replaceAll("[/\\\\]", ".")));
                }
            }
        }
        List<Field> fields = types.stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(name[1]))
                .toList();
        assertThat(fields).as(constant).hasSize(1);
        fields.get(0).setAccessible(true);
        Object value = fields.get(0).get(null);
        return value instanceof Duration time ? time.toSeconds() : ((Number) value).longValue();
    }

    private static long inJavaScript(String constant) throws IOException {
        String[] name = constant.split(":", -1);
        String source = Files.readString(TestData.root().resolve("sporf-verifier/src/main/js/" + name[0]));
        MatchResult value = matches("const " + name[1] + " = ([\\d_]+)(?: << (\\d+))?;", source)
                .findAny()
                .orElseThrow(() -> new AssertionError("There is no " + constant));
        return Long.parseLong(value.group(1).replace("_", ""))
                << (value.group(2) == null ? 0 : Integer.parseInt(value.group(2)));
    }

    /** The rows under a heading, without the table's head. */
    private static List<List<String>> table(String heading) throws IOException {
        return Files.readAllLines(TestData.root().resolve("docs/configuration.md")).stream()
                .dropWhile(line -> !line.equals("## " + heading))
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> cells(line.substring(1)))
                .toList();
    }

    private static List<String> cells(String line) {
        return Arrays.stream(line.split("\\|", -1)).map(String::strip).toList();
    }

    private static List<String> code(String cell) {
        return matches("`(.*?)`", cell).map(span -> span.group(1)).toList();
    }

    private static Stream<MatchResult> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results();
    }
}
