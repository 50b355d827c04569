package dev.sporf.internal.machine.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SoftwareRootTest {
    @TempDir
    Path directory;

    @Test
    void quotesAsATpmDoes() throws Exception {
        try (RootOfTrust root = RootOfTrust.open(null, directory)) {
            assertThat(root.isSoftware()).isTrue();
            assertThat(root.isDeviceFile()).isFalse();
            assertThat(Quotes.verified(root.quoter(Role.WEB)).selection())
                    .containsExactlyElementsOf(RootOfTrust.QUOTED_PCRS);
            Quotes.assertTpm2ToolsAccept(root.quoter(Role.WEB), directory);
        }
    }

    @Test
    void keepsOneKeyForEachRole() throws Exception {
        assertThat(key(Role.WEB)).isEqualTo(key(Role.WEB)).isNotEqualTo(key(Role.TIME));
    }

    @Test
    void keepsKeysPrivateAndInPkcs8() throws Exception {
        key(Role.WEB);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(webKeyFile())))
                .isEqualTo("rw-------");
        assertThat(KeyFactory.getInstance("EC")
                        .generatePrivate(new PKCS8EncodedKeySpec(readDer()))
                        .getAlgorithm())
                .isEqualTo("EC");
    }

    @Test
    void serversThatStartTogetherAgreeOnTheKey() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        Set<Bytes> keys = new HashSet<>();
        for (Future<Bytes> key : threads.invokeAll(Collections.<Callable<Bytes>>nCopies(8, () -> key(Role.WEB)))) {
            keys.add(key.get());
        }
        threads.shutdown();

        assertThat(keys).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "rubbish", "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n"})
    void neverReplacesADamagedKey(String damage) throws Exception {
        key(Role.WEB);
        Files.writeString(webKeyFile(), damage);

        assertThatThrownBy(() -> key(Role.WEB))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(webKeyFile() + " is damaged");
        assertThat(webKeyFile()).hasContent(damage);
    }

    @Test
    void noticesOneChangedBitOfTheSecret() throws Exception {
        key(Role.WEB);
        byte[] der = readDer();
        der[50] ^= 1;

        assertThatThrownBy(() -> SoftwareKey.fromPkcs8(der)).hasMessageContaining("do not match");
    }

    @Test
    void namesAStateDirectoryThatCannotBeWritten() throws Exception {
        Path file = Files.createFile(directory.resolve("file"));

        assertThatThrownBy(() -> RootOfTrust.open(null, file))
                .hasMessageContainingAll(file.toString(), "state directory");
    }

    private Bytes key(Role role) throws IOException {
        try (RootOfTrust root = RootOfTrust.open(null, directory.resolve("state"))) {
            return root.quoter(role).attestationKey();
        }
    }

    private Path webKeyFile() {
        return directory.resolve("state/web-key.pem");
    }

    private byte[] readDer() throws IOException {
        return Base64.getMimeDecoder().decode(Files.readString(webKeyFile()).replaceAll("-----[A-Z ]+-----", ""));
    }
}
