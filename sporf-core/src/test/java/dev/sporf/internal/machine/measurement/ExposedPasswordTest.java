package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.Sporf;
import dev.sporf.SporfSettings;
import dev.sporf.StartException;
import dev.sporf.internal.protocol.log.CodeDigest;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither log is served with a digest from which a password can be guessed. */
class ExposedPasswordTest {
    private static final String LITERAL = "db.password: hunter2\n";
    private static final String MENDED = "db.password: ${DB_PASSWORD}\n";
    private static final String SETTINGS = "etc/application.properties";

    private final Path folder;
    private final Path list;

    ExposedPasswordTest(@TempDir Path folder) {
        this.folder = folder;
        this.list = folder.resolve("list");
    }

    @ParameterizedTest
    @ValueSource(strings = {SETTINGS, "application-prod.yml", "config/db/shop.YAML", "my app/db.properties"})
    void aListedPasswordStopsStartUp(String name) throws IOException {
        list(name, LITERAL);
        SporfSettings settings =
                TestServer.settings(folder).imaLog(list.toString()).build();

        try (Sporf sporf = Sporf.create(settings)) {
            assertThatThrownBy(sporf::start).isInstanceOfSatisfying(StartException.class, e -> {
                assertThat(e.kind()).isEqualTo(StartException.Kind.EXPOSED_PASSWORD);
                assertThat(e.remedy()).contains("/etc/sporf/secrets/", "reboot");
                assertThat(e).hasMessageContaining("db.password");
                assertThat(e.getMessage() + e.remedy()).doesNotContain("hunter2");
            });
        }
    }

    @Test
    void aPasswordThatIsListedLaterIsNeverServed() throws IOException {
        LogEntry first = list("etc/other.yml", MENDED);
        try (ImaLog ima = open()) {
            LogEntry second = list(SETTINGS, LITERAL);
            ThrowingCallable quote = () -> ima.countAt(Map.of(10, Logs.head(first, second)));

            assertRefused(quote, SETTINGS);
            write(SETTINGS, MENDED);
            assertRefused(quote, SETTINGS);
            assertThat(Logs.entries(ima.served())).containsExactly(first);
        }
    }

    @Test
    void onlyARebootClearsTheList() throws IOException {
        list(SETTINGS, MENDED);
        list(SETTINGS, LITERAL);
        assertRefused(this::open, "has a password");

        list(SETTINGS, MENDED);
        assertRefused(this::open, "had a password");
        Files.delete(folder.resolve(SETTINGS));
        assertRefused(this::open, "had a password");

        Files.delete(list);
        list(SETTINGS, MENDED);
        assertServes(1);
        list(SETTINGS, MENDED + "server.port: 8081\n");
        assertServes(2);
    }

    @Test
    void labelsAndFilesThatAreNotHereStopNothing() throws IOException {
        list("messages.properties", LITERAL);
        list("login_de.properties", LITERAL);
        Files.write(list, Logs.entry(folder + "/elsewhere/application.yml").bytes(), APPEND);

        assertServes(3);
    }

    @Test
    void springsSettingsMustBeSearchable() throws IOException {
        list(SETTINGS, "#".repeat(SettingsFiles.MAX_BYTES) + "\n" + LITERAL);

        assertRefused(this::open, "cannot be searched");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application.properties", "application-prod.yaml", "config/shop.yml", "a/bootstrap.yml"})
    void aClassDirectoryIsNotLoggedWithAPasswordInIt(String name) throws IOException {
        write("classes/shop/A.class", "");
        write("classes/" + name, LITERAL);

        assertRefused(() -> new CodeInventory().addPath(folder.resolve("classes")), name);
    }

    @Test
    void otherFilesCountOnlyWhereNoCodeHidesThem() throws IOException {
        Path classes = folder.resolve("classes");
        write("classes/messages.properties", LITERAL);
        write("classes/db.properties", LITERAL);
        Path jar = Jars.write(folder.resolve("a.jar"), "", Map.of("application.yml", LITERAL));
        assertRefused(() -> new CodeInventory().addPath(classes), "db.properties");
        assertRefused(() -> new CodeInventory().addPath(jar), "a.jar!/application.yml");

        write("classes/shop/A.class", "");
        Jars.write(jar, "", Map.of("application.yml", LITERAL, "a/A.class", ""));
        CodeInventory inventory = new CodeInventory();
        inventory.addPath(classes);
        inventory.addPath(jar);

        assertThat(inventory.entriesFrom(0)).hasSize(2);
    }

    @Test
    void aPasswordThatIsAddedLaterStopsQuotesUntilItIsGone() throws IOException {
        ApplicationLog log = new ApplicationLog();
        write(SETTINGS, MENDED);
        log.measure("settings", folder.resolve("etc"));
        List<LogEntry> before = Logs.entries(log.served());

        write(SETTINGS, LITERAL);
        assertRefused(log::catchUp, SETTINGS);
        assertRefused(log::catchUp, SETTINGS);
        write(SETTINGS, MENDED);
        log.catchUp();

        assertThat(Logs.entries(log.served())).isEqualTo(before);
    }

    @Test
    void theApplicationCannotLogOneItself() throws IOException {
        ApplicationLog log = new ApplicationLog();
        Path file = write(SETTINGS, LITERAL);

        assertRefused(() -> log.measure("settings", file), SETTINGS);
        assertThatThrownBy(() -> log.measure("db.yml", LITERAL.getBytes(UTF_8)))
                .hasCauseInstanceOf(ExposedPasswordException.class);
        assertThat(log.catchUp().count()).isZero();
    }

    private static void assertRefused(ThrowingCallable call, String cause) {
        assertThatThrownBy(call)
                .isInstanceOf(ExposedPasswordException.class)
                .hasMessageContainingAll(cause, "/etc/sporf/secrets/", "reboot")
                .hasMessageNotContaining("hunter2");
    }

    private void assertServes(int entries) throws IOException {
        try (ImaLog ima = open()) {
            assertThat(ima.served().count()).isEqualTo(entries);
        }
    }

    private ImaLog open() throws IOException {
        return requireNonNull(ImaLog.open(list.toString(), false, folder.resolve("state")));
    }

    /** Writes a file, and lists it as the kernel would. */
    private LogEntry list(String name, String content) throws IOException {
        Path file = write(name, content);
        LogEntry entry = LogEntry.of(file.toString().replace(' ', '_'), CodeDigest.of(file));
        Files.write(list, entry.bytes(), CREATE, APPEND);
        return entry;
    }

    private Path write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, content);
    }
}
