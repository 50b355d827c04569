package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodeInventoryTest {
    private final Path folder;

    CodeInventoryTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file:JAR",
                "file://JAR",
                "jar:file:JAR!/BOOT-INF/classes!/",
                "jar:nested:JAR/!BOOT-INF/lib/x.jar!/",
                "war:file:JAR*/WEB-INF/classes/"
            })
    void anyUrlIntoAFatJarMeasuresAllOfIt(String url) throws IOException {
        Path jar = Jars.write(
                folder.resolve("a b+c/app.jar"), "Start-Class: shop.Shop", Map.of("BOOT-INF/lib/x.jar", "x"));

        assertThat(entriesOf(url.replace("JAR", jar.toUri().getRawPath())))
                .containsExactly(
                        LogEntry.of("BOOT-INF/lib/x.jar", Sha256.of(new byte[] {'x'})),
                        LogEntry.of("shop.Shop.jar", Sha256.of(Files.readAllBytes(jar))));
    }

    @Test
    void anUnpackedNestedJarAddsNothing() throws IOException {
        Path unpacked = Jars.library(folder.resolve("tmp/x.jar"), "x");
        Path jar = Jars.write(
                folder.resolve("app.jar"), "", Map.of("BOOT-INF/lib/x.jar", Files.readString(unpacked, ISO_8859_1)));

        assertThat(entriesOf(url(jar), url(unpacked)))
                .isEqualTo(ClassPathElement.measure(jar).entries());
    }

    @Test
    void followsManifestsAndIndexesRoundACycle() throws IOException {
        Path a = Jars.write(folder.resolve("a.jar"), "Class-Path: lib/b.jar", Map.of("a/A.class", ""));
        Jars.write(
                folder.resolve("lib/b.jar"),
                "Class-Path: ../a.jar",
                Map.of("b/B.class", "", "META-INF/INDEX.LIST", "old-name.jar\nb\n\nc.jar\nc\n"));
        Jars.library(folder.resolve("lib/c.jar"), "c");

        assertThat(entriesOf(url(a))).extracting(LogEntry::name).containsExactly("a.jar", "b.jar", "c.jar");
    }

    @Test
    void saysWhatItCannotMeasureWithoutGivingAwayItsAddress() throws IOException {
        Path jar = Jars.write(folder.resolve("a.jar"), "Class-Path: odd:b.jar", Map.of("a/A.class", ""));

        assertThat(entriesOf("https://user:secret@repository.invalid/a.jar", url(folder.resolve("none")), url(jar)))
                .extracting(LogEntry::name)
                .containsExactly("unmeasured/url/https", "a.jar", "unmeasured/url/odd");
    }

    @Test
    void codeThatCannotBeReadIsAnErrorThatNamesIt() throws IOException {
        Path jar = Jars.write(folder.resolve("a.jar"), "no header", Map.of());

        assertThatThrownBy(() -> entriesOf(url(jar)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("Cannot measure " + jar);
        assertThatThrownBy(() -> entriesOf("file:/100%"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("/100%");
    }

    @Test
    void aDirectoryIsOneEntryThatDependsOnEveryNameAndByteButNotOnItsPlace() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("one/com/shop")).resolve("A.class"), "a");
        Files.writeString(folder.resolve("one/secret.properties"), "a");
        List<LogEntry> original = entriesOf(url(folder.resolve("one")));
        Path moved = Files.move(folder.resolve("one"), folder.resolve("two"));
        Files.createSymbolicLink(moved.resolve("loop"), moved);

        assertThat(original).extracting(LogEntry::name).containsExactly("com.shop/");
        assertThat(entriesOf(url(moved))).isEqualTo(original);

        Path renamed = Files.move(moved.resolve("secret.properties"), moved.resolve("t.properties"));
        List<LogEntry> afterRename = entriesOf(url(moved));
        Files.writeString(renamed, "b");

        assertThat(List.of(original, afterRename, entriesOf(url(moved)))).doesNotHaveDuplicates();
    }

    private static String url(Path path) {
        return path.toUri().toString();
    }

    private static List<LogEntry> entriesOf(String... urls) throws IOException {
        CodeInventory inventory = new CodeInventory();
        for (String url : urls) {
            inventory.addUrl(url);
        }
        return inventory.entriesFrom(0);
    }
}
