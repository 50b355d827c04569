package dev.sporf.internal.machine.measurement;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.CodeDigest;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.testing.TestQuoter;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a quote covers when the class path changes under a real class loader. */
@EnabledOnOs(OS.LINUX)
@Timeout(60)
@Tag("slow")
class ChangingCodeTest {
    private final Path folder;
    private final Path classes;
    private final Path classFile;
    private final Path jar;
    private URLClassLoader loader;
    private ApplicationLog log;
    private int quoted;

    ChangingCodeTest(@TempDir Path folder) throws IOException {
        this.folder = folder;
        this.classes = folder.resolve("release/classes");
        this.classFile = Files.createDirectories(classes.resolve("shop")).resolve("A.class");
        Files.writeString(classFile, "good");
        this.jar = jar("lib/shop.jar", "good");
    }

    @AfterEach
    void close() throws IOException {
        loader.close();
        log.rest();
    }

    @Test
    void whatGoesOnBesideTheCodeIsNoChange() throws IOException {
        start(classes, jar, folder.resolve("absent.jar"));

        Files.writeString(folder.resolve("policy.json"), "");
        Files.writeString(classes.resolveSibling("notes"), "");
        Files.readString(classFile);
        jar("lib/next.jar", "next");

        assertThat(news()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"A.class", "New.class"})
    void aWrittenClassIsLoggedThoughItsSizeAndTimeAreAsBefore(String name) throws IOException {
        start(classes);

        for (String content : List.of("evil", "EVIL")) {
            FileTime time = Files.getLastModifiedTime(classFile);
            Files.setLastModifiedTime(Files.writeString(classFile.resolveSibling(name), content), time);

            assertThat(news()).containsAll(entriesOf(classes));
        }
        assertThat(news()).isEmpty();
    }

    @Test
    void aClassThatIsPutBackLeavesAMark() throws IOException {
        start(classes);

        FileTime time = Files.getLastModifiedTime(classFile);
        Files.writeString(classFile, "evil");
        Files.setLastModifiedTime(Files.writeString(classFile, "good"), time);

        assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop/");
    }

    @Test
    void aClassThatCameAndWentLeavesAMark() throws IOException {
        start(classes);

        Files.delete(Files.writeString(classFile.resolveSibling("B.class"), "evil"));

        assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop/");
    }

    @Test
    void aDirectoryAboveThatIsSwappedAndPutBackLeavesAMark() throws IOException {
        start(classes);

        Path release = requireNonNull(classes.getParent());
        Files.move(Files.move(release, folder.resolve("aside")), release);

        assertThat(awaitNews()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop/");
    }

    @Test
    void anOpenJarThatIsRewrittenIsLoggedWithItsNestedJars() throws IOException {
        start(jar);
        open();

        Jars.write(jar, "", Map.of("BOOT-INF/lib/x.jar", "evil"));

        assertThat(news())
                .containsAll(entriesOf(jar))
                .extracting(LogEntry::name)
                .contains("BOOT-INF/lib/x.jar");
    }

    @Test
    void aJarThatIsNotOpenYetIsLoggedWhenAnotherTakesItsName() throws IOException {
        start(jar);

        renameOver("evil");

        assertThat(news()).containsAll(entriesOf(jar));
    }

    @Test
    void aJarThatIsSwappedAndPutBackLeavesAMark() throws IOException {
        start(jar);

        Path aside = Files.move(jar, folder.resolve("aside.jar"));
        renameOver("evil");
        open();
        Files.move(aside, jar, StandardCopyOption.ATOMIC_MOVE);

        assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop.jar");
    }

    @Test
    void renamingOverAnOpenJarIsNoChangeUntilTheProcessOpensTheNewOne() throws IOException {
        start(jar);
        open();

        renameOver("next");
        assertThat(news()).isEmpty();
        renameOver("last");
        assertThat(news()).isEmpty();

        try (JarFile opened = new JarFile(jar.toFile())) {
            assertThat(news()).isEqualTo(entriesOf(Path.of(opened.getName())));
        }
    }

    @Test
    void aJarThatWasOpenedBetweenTwoRenamesLeavesAMark() throws IOException {
        start(jar);
        open();

        renameOver("evil");
        try (JarFile opened = new JarFile(jar.toFile())) {
            assertThat(opened.size()).isPositive();
            renameOver("good");

            assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop.jar");
        }
    }

    @Test
    void aJarThatWasReplacedBeforeItWasMeasuredLeavesAMark() throws IOException {
        try (JarFile running = new JarFile(jar.toFile())) {
            assertThat(running.size()).isPositive();
            renameOver("next");

            start(jar);

            assertThat(Logs.entries(log.served())).extracting(LogEntry::name).endsWith("unmeasured/changed/shop.jar");
        }
    }

    @Test
    void anOpenJarIsWatchedUnderItsNewName() throws IOException {
        start(jar);
        open();
        Path old = Files.move(jar, folder.resolve("old.jar"));
        renameOver("next");
        assertThat(news()).isEmpty();

        FileTime time = Files.getLastModifiedTime(old);
        Files.setLastModifiedTime(jar("old.jar", "evil"), time);

        assertThat(news()).extracting(LogEntry::name).contains("unmeasured/changed/shop.jar");
    }

    @Test
    void anOpenJarMayBeRolledBack() throws IOException {
        start(jar);
        open();
        Path old = Files.move(jar, folder.resolve("old.jar"));
        renameOver("next");
        assertThat(news()).isEmpty();

        Files.move(old, jar, StandardCopyOption.ATOMIC_MOVE);

        assertThat(news()).isEmpty();
        assertThat(news()).isEmpty();
    }

    @Test
    void anAbsentJarHasNoEntryUntilItAppearsWithAllThatItNames() throws IOException {
        Path later = folder.resolve("later.jar");
        start(later);
        assertThat(Logs.entries(log.served())).noneMatch(entry -> entry.name().startsWith("unmeasured/"));

        Jars.write(later, "Class-Path: lib/shop.jar", Map.of("later/A.class", ""));

        assertThat(news()).extracting(LogEntry::name).containsExactly("later.jar", "shop.jar");
        assertThat(news()).isEmpty();
    }

    @Test
    void anAbsentPlaceThatCameAndWentLeavesAMark() throws IOException {
        start(folder.resolve("later.jar"));

        Files.delete(jar("later.jar", "evil"));

        assertThat(awaitNews()).extracting(LogEntry::name).containsExactly("unmeasured/changed/absent");
    }

    @Test
    void anAbsentPlaceCannotHideBehindBytesThatAreLogged() throws IOException {
        start(jar, folder.resolve("later.jar"));

        jar("later.jar", "evil");
        jar("later.jar", "good");

        assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/absent");
    }

    @Test
    void aJarThatCanNoLongerBeMeasuredLeavesAMark() throws IOException {
        start(jar);

        Jars.write(jar, "no header", Map.of());

        assertThat(news()).extracting(LogEntry::name).containsExactly("unmeasured/changed/shop.jar");
    }

    @Test
    void aChangeDuringARestIsLoggedAfterIt() throws IOException {
        start(classes);
        log.rest();
        assertThat(news()).isEmpty();
        log.rest();

        Files.writeString(classFile, "evil");

        assertThat(news()).containsAll(entriesOf(classes));
    }

    @Test
    void aCheckpointMayBeRestoredAmongCopiesButNotAmongOtherFiles() throws IOException {
        start(jar);

        log.rest();
        renameOver("good");
        assertThat(news()).isEmpty();

        log.rest();
        renameOver("evil");
        assertThat(news()).containsAll(entriesOf(jar));
    }

    @Test
    void aPlugInIsLoggedAgainWhenItChangesAndMayBeRemoved() throws IOException {
        start();
        log.measure("plug-in", classFile);
        assertThat(news()).hasSize(1);

        Files.writeString(classFile, "evil");
        assertThat(news()).containsExactly(LogEntry.of("plug-in", CodeDigest.of(classFile)));

        Files.delete(classFile);
        assertThat(news()).isEmpty();
    }

    @Test
    void aPlaceThatKeepsChangingDoesNotFillTheLog() throws IOException {
        start(classes);

        List<LogEntry> all = new ArrayList<>();
        for (int i = 0; i < CodeInventory.MAX_CHANGES + 5; i++) {
            Files.writeString(classes.resolve("app.log"), "line " + i);
            all.addAll(news());
        }

        assertThat(all)
                .hasSize(CodeInventory.MAX_CHANGES + 1)
                .extracting(LogEntry::name)
                .contains("unmeasured/changed/shop/");
    }

    private void start(Path... classPath) throws IOException {
        URL[] urls = new URL[classPath.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = classPath[i].toUri().toURL();
        }
        loader = new URLClassLoader(urls, null);
        log = ApplicationLog.ofThisProcess(loader);
        news();
    }

    private void open() {
        assertThat(loader.findResource("shop/A.class")).isNotNull();
    }

    private Path jar(String name, String content) throws IOException {
        return Jars.write(folder.resolve(name), "", Map.of("shop/A.class", content));
    }

    private void renameOver(String content) throws IOException {
        Files.move(jar("lib/new.jar", content), jar, StandardCopyOption.ATOMIC_MOVE);
    }

    private static List<LogEntry> entriesOf(Path code) throws IOException {
        return ClassPathElement.measure(code).entries();
    }

    /** The entries that a new quote covers, and the one before it did not. */
    private List<LogEntry> news() throws IOException {
        int before = quoted;
        quoted = Math.toIntExact(new Attester(new TestQuoter(), log, null)
                .attest(RunId.random(), "label", new byte[0])
                .log(LogName.APPLICATION)
                .count());
        return Logs.entries(log.served()).subList(before, quoted);
    }

    /** The kernel's notices come by way of another thread. */
    private List<LogEntry> awaitNews() throws IOException {
        List<LogEntry> news = news();
        while (news.isEmpty() && !Thread.currentThread().isInterrupted()) {
            news = news();
        }
        return news;
    }
}
