package dev.sporf.internal.statics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogueTest {
    @TempDir
    Path root;

    @Property(tries = 100, seed = "7")
    void everyListablePathHasItsProofAndOneSpelling(
            @ForAll @Size(max = 40)
                    Set<
                                    @StringLength(min = 1, max = 6)
                                    @Chars({'a', 'b', '.', '/', ' ', '+', '&', '%', ';', '\u00e9'}) String>
                            names)
            throws IOException {
        List<Source.Found> files =
                names.stream().map(name -> found("/" + name, name)).toList();

        StaticTree tree = catalogue(() -> files).scan();

        TreeHead head = tree.head();
        for (String name : names) {
            String path = "/" + name;
            Hash leaf = Leaves.staticFile(path, "text/plain", Sha256.of(name.getBytes(UTF_8)));
            if (StaticSpelling.isListable(path) && !path.contains("/.")) {
                assertThat(tree.prove(path).orElseThrow().inclusion().proves(leaf, head.size(), head.root()))
                        .isTrue();
                assertThat(StaticSpelling.path(tree.find(path).query().substring("path=".length())))
                        .isEqualTo(path);
            } else {
                assertThat(tree.find(path)).isNull();
            }
        }
    }

    @Test
    void whatHasNotChangedIsNotReadAgain() throws IOException {
        AtomicInteger reads = new AtomicInteger();
        Source.Found file = new Source.Found("/a", 1, 0, "v1", () -> {
            reads.incrementAndGet();
            return new ByteArrayInputStream(new byte[1]);
        });
        Catalogue catalogue = catalogue(() -> List.of(file));

        assertThat(catalogue.scan()).isSameAs(catalogue.scan());
        assertThat(reads).hasValue(1);
    }

    @Test
    void aWriteThatKeepsSizeAndDateIsSeen() throws IOException {
        Path file = Files.writeString(root.resolve("a.txt"), "one");
        FileTime date = Files.getLastModifiedTime(file);
        Directory directory = new Directory("/", root, path -> true);
        assertThat(directory.list().get(0).version()).as("just after a write").isNull();
        await().until(() -> directory.list().get(0).version() != null);
        Object before = directory.list().get(0).version();

        Files.setLastModifiedTime(Files.writeString(file, "two"), date);

        await().until(() -> directory.list().get(0).version() != null);
        assertThat(directory.list().get(0).version()).isNotEqualTo(before);
    }

    @Test
    void filesComeAndGoAndTheFirstSourceCounts() throws IOException {
        Path later = root.resolve("later");
        Catalogue catalogue =
                catalogue(new Directory("/", later, path -> true), () -> List.of(found("/a.txt", "second")));
        assertThat(catalogue.scan().find("/a.txt").file().length()).isEqualTo(6);

        Files.writeString(Files.createDirectory(later).resolve("a.txt"), "1st");
        Files.createSymbolicLink(later.resolve("loop"), later);
        Files.createSymbolicLink(later.resolve("broken"), root.resolve("nowhere"));
        Path link = Files.createSymbolicLink(later.resolve("b.txt"), later.resolve("a.txt"));
        assertThat(catalogue.scan().find("/a.txt").file().length()).isEqualTo(3);
        assertThat(catalogue.scan().head().size()).isEqualTo(2);

        Files.delete(link);
        assertThat(catalogue.scan().find("/b.txt")).isNull();
    }

    @Test
    void welcomePagesAreListedTwiceAndPrivateFilesNever() throws IOException {
        List<String> paths = List.of("/index.html", "/api/index.html", "/api/x", "/WEB-INF/web.xml", "/meta-inf/a");
        Source source = () -> paths.stream().map(path -> found(path, "")).toList();
        Catalogue.Rules rules =
                new Catalogue.Rules("/shop", Set.of("/api/", "/api/x")::contains, path -> null, true, 10, 1 << 20);

        StaticTree tree = new Catalogue(List.of(source), rules).scan();

        assertThat(tree.head().size()).isEqualTo(3);
        assertThat(List.of("/shop/", "/shop/index.html", "/shop/api/index.html"))
                .allMatch(path -> tree.find(path).file().type().equals("application/octet-stream"));
    }

    @Test
    void aCopyOfAPrivateDirectoryIsNotListedEither() throws IOException {
        List<String> paths = List.of("/WEB-INF.old/web.xml", "/old-META-INF.zip", "/web-info.html");

        StaticTree tree = catalogue(
                        () -> paths.stream().map(path -> found(path, "")).toList())
                .scan();

        assertThat(paths).filteredOn(path -> tree.find(path) != null).containsExactly("/web-info.html");
    }

    @Test
    void hiddenFilesAreNotListedButWellKnownOnesAre() throws IOException {
        List<String> paths = List.of("/.env", "/app/.git/config", "/.well-known/.htpasswd", "/.well-known/a.txt");

        StaticTree tree = catalogue(
                        () -> paths.stream().map(path -> found(path, "")).toList())
                .scan();

        assertThat(paths).filteredOn(path -> tree.find(path) != null).containsExactly("/.well-known/a.txt");
    }

    @Test
    void whatIsTooLargeOrUnreadableIsLeftOut() throws IOException {
        List<Source.Found> files = new ArrayList<>();
        files.add(found("/large", "x".repeat(101)));
        files.add(new Source.Found("/grown", 1, 0, null, () -> new ByteArrayInputStream(new byte[101])));
        files.add(new Source.Found("/gone", 1, 0, null, () -> Files.newInputStream(root.resolve("gone"))));
        List.of("/a", "/b", "/c").forEach(path -> files.add(found(path, "x".repeat(100))));
        Catalogue.Rules rules = new Catalogue.Rules("", path -> false, path -> null, true, 100, 2500);

        StaticTree tree = new Catalogue(List.of(() -> files), rules).scan();

        assertThat(files.stream().map(Source.Found::path).filter(path -> tree.find(path) != null))
                .containsExactly("/a", "/b");
    }

    private static Catalogue catalogue(Source... sources) {
        return new Catalogue(
                List.of(sources), new Catalogue.Rules("", path -> false, path -> "text/plain", true, 100, 1 << 20));
    }

    private static Source.Found found(String path, String content) {
        byte[] bytes = content.getBytes(UTF_8);
        return new Source.Found(path, bytes.length, 0, content, () -> new ByteArrayInputStream(bytes));
    }
}
