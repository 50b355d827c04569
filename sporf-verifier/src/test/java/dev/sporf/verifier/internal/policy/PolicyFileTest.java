package dev.sporf.verifier.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyFileTest {
    @TempDir
    Path directory;

    private Path path;

    @BeforeEach
    void save() throws IOException {
        path = Files.writeString(directory.resolve("policy.json"), PolicyReaderTest.POLICY);
    }

    @Test
    void anUnchangedPolicyKeepsItsBytes() throws IOException {
        assertThat(new PolicyFile(path).update(policy -> policy)).isFalse();
        assertThat(Files.readString(path)).isEqualTo(PolicyReaderTest.POLICY);
    }

    @Test
    void anUnreadablePolicyIsNotOverwritten() throws IOException {
        Files.writeString(path, "{ \"version\": 1,");
        assertThatThrownBy(() -> addScheme(path, "new")).isInstanceOf(MalformedException.class);
        assertThat(path).hasContent("{ \"version\": 1,");
        assertThat(directory.toFile().list()).containsExactly("policy.json");
    }

    @Test
    void onlyARegularFileCanBeChanged() {
        assertThatThrownBy(() -> new PolicyFile(directory).readOrEmpty()).hasMessageContaining("not a regular file");
    }

    @Test
    void whatCouldNotBeReadBackIsNotWritten() throws IOException {
        PolicyDocument invalid = PolicyDocument.EMPTY.withMaxAge(0);
        assertThatThrownBy(() -> new PolicyFile(path).update(policy -> invalid)).hasMessageContaining("maxAgeSeconds");
        assertThat(Files.readString(path)).isEqualTo(PolicyReaderTest.POLICY);
    }

    @Test
    void aReaderThatHasBegunSeesTheWholeOldFile() throws IOException {
        byte[] old = Files.readAllBytes(path);
        try (InputStream reader = Files.newInputStream(path)) {
            addScheme(path, "new");
            assertThat(reader.readAllBytes()).isEqualTo(old);
        }
    }

    @Test
    void keepsPermissionsAndWritesThroughALink() throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), path.getFileName());
        addScheme(link, "new");
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rw-r-----");
        assertThat(new PolicyFile(path).readOrEmpty().schemes()).contains("new");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("policy.json", "link");
    }

    @Test
    void concurrentChangesAreAllKept() throws Exception {
        List<String> schemes =
                IntStream.range(0, 16).mapToObj(i -> "scheme-" + i).toList();
        List<Callable<Boolean>> changes = schemes.stream()
                .<Callable<Boolean>>map(scheme -> () -> addScheme(path, scheme))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            threads.invokeAll(changes);
        } finally {
            threads.shutdown();
        }
        assertThat(new PolicyFile(path).readOrEmpty().schemes()).containsAll(schemes);
    }

    private static boolean addScheme(Path file, String scheme) throws IOException {
        return new PolicyFile(file).update(policy -> policy.withScheme(scheme));
    }
}
