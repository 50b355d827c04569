package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.wire.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishedFileTest {
    @TempDir
    Path mirror;

    private Path source;

    @BeforeEach
    void write(@TempDir Path directory) throws IOException {
        source = Files.write(directory.resolve("a.bin"), random(1));
    }

    @Test
    void revisionsShareTheirIdAndAMirror() throws IOException {
        PublishedFile first = builder().build();
        first.copyTo(mirror);
        Files.write(source, random(2));
        PublishedFile second = builder().revision(2).build();
        second.copyTo(mirror);

        assertThat(metadata(second).contentId()).isEqualTo(metadata(first).contentId());
        assertThat(copyOf(first)).hasBinaryContent(random(1));
        assertThat(copyOf(second)).hasBinaryContent(random(2));
        assertThat(mirrored()).hasSize(4);
    }

    @Test
    void aDamagedCopyIsRepaired() throws IOException {
        PublishedFile file = builder().build();
        file.copyTo(mirror);
        Path tree = mirror.resolve(metadata(file).treeName());
        byte[] tiles = Files.readAllBytes(tree);
        Files.write(copyOf(file), random(2));
        Files.writeString(tree, "damaged");

        file.copyTo(mirror);

        assertThat(copyOf(file)).hasBinaryContent(random(1));
        assertThat(tree).hasBinaryContent(tiles);
    }

    @Test
    void aFileThatHasChangedIsNotCopied() throws IOException {
        PublishedFile file = builder().build();
        Files.write(source, random(2));

        assertThatIOException().isThrownBy(() -> file.copyTo(mirror)).withMessageContaining("has changed");
        assertThat(mirrored()).isEmpty();
    }

    @Test
    void aWrongSettingIsNamed() {
        Map.of(
                        "a name is", builder().name("../a"),
                        "a revision is", builder().revision(-1),
                        "blockSize must", builder().blockSize(0),
                        "hex digits", builder().contentId("a"),
                        "a mirror is", builder().mirror("mirror.example"))
                .forEach((advice, builder) -> assertThatIllegalArgumentException()
                        .isThrownBy(builder::build)
                        .withMessageContaining(advice));
        assertThatIOException().isThrownBy(PublishedFile.builder(mirror)::build).withMessageContaining("regular file");
    }

    private PublishedFile.Builder builder() {
        return PublishedFile.builder(source).blockSize(4096);
    }

    private Path copyOf(PublishedFile file) {
        return mirror.resolve(metadata(file).root().hex()).resolve("a.bin");
    }

    private List<Path> mirrored() throws IOException {
        try (Stream<Path> files = Files.walk(mirror)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static FileMetadata metadata(PublishedFile file) {
        return FileMetadata.read(Json.parse(file.metadata()));
    }

    private static byte[] random(int seed) {
        byte[] content = new byte[10_000];
        new Random(seed).nextBytes(content);
        return content;
    }
}
