package dev.sporf.internal.machine.root;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmRelay;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpmRootTest {
    private static final int RC_RETRY = 0x922;

    @TempDir
    Path directory;

    private Swtpm swtpm;

    @BeforeEach
    void start() throws IOException {
        swtpm = Swtpm.start(directory.resolve("tpm"));
    }

    @AfterEach
    void stop() {
        if (swtpm != null) {
            swtpm.close();
        }
    }

    @Test
    void quotesWhatAnotherProgramExtended() throws Exception {
        try (RootOfTrust root = open(swtpm.device())) {
            tool("tpm2_pcrextend", "11:sha256=" + Quotes.DATA);
            Quoter quoter = root.quoter(Role.WEB);

            assertThat(quoter.quote(Hash.ZERO).pcrs())
                    .containsEntry(11, Sha256.of(Hash.ZERO.bytes(), Quotes.DATA.bytes()));
            Quotes.assertTpm2ToolsAccept(quoter, directory);
            assertThat(tool("tpm2_getcap", "handles-transient")).isBlank();
            assertThat(root.isSoftware()).isFalse();
            assertThat(root.isDeviceFile()).isFalse();
        }
    }

    @Test
    void keepsItsKeysThroughUncleanRestarts() throws Exception {
        try (RootOfTrust root = open(swtpm.device())) {
            Quoter quoter = root.quoter(Role.WEB);
            long resets = Quotes.verified(quoter).resetCount();
            for (int i = 1; i <= 4; i++) {
                swtpm.stop();
                assertThatThrownBy(() -> quoter.quote(Hash.ZERO)).isInstanceOf(IOException.class);
                swtpm.restart();
                assertThat(Quotes.verified(quoter).resetCount()).isEqualTo(resets + i);
            }
            try (RootOfTrust again = open(swtpm.device())) {
                assertThat(again.quoter(Role.WEB).attestationKey())
                        .isEqualTo(quoter.attestationKey())
                        .isNotEqualTo(again.quoter(Role.TIME).attestationKey());
                assertThat(Quotes.verified(again.quoter(Role.TIME)).resetCount())
                        .isEqualTo(resets + 4)
                        .isLessThan(10);
            }
        }
    }

    @Test
    void anotherInstallationOnTheSameTpmHasOtherKeys() throws Exception {
        try (RootOfTrust ours = open(swtpm.device());
                RootOfTrust theirs = RootOfTrust.open(swtpm.device(), directory.resolve("other"))) {
            for (Role role : Role.values()) {
                assertThat(theirs.quoter(role).attestationKey())
                        .isNotEqualTo(ours.quoter(role).attestationKey());
            }
        }
        assertThat(Files.getPosixFilePermissions(directory.resolve("state/tpm-secret")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aSecretThatWasRestoredGivesTheSameKeyAndADamagedOneIsLeftAlone() throws Exception {
        Bytes key = webKey(swtpm.device());
        Path file = directory.resolve("state/tpm-secret");
        String hex = Files.readString(file).strip();

        Files.writeString(file, "\r\n" + hex.toUpperCase(Locale.ROOT) + "\r\n\r\n");
        assertThat(webKey(swtpm.device())).isEqualTo(key);

        for (String damaged : List.of("", hex.substring(2), hex + "00", "\ufeff" + hex)) {
            Files.writeString(file, damaged);
            assertThatThrownBy(() -> open(swtpm.device()))
                    .hasMessageContainingAll(file.toString(), "64 hex digits")
                    .hasMessageNotContaining(hex.substring(2));
            assertThat(Files.readString(file)).isEqualTo(damaged);
        }
    }

    @Test
    void theSoftwareRootKeepsItsKeyBesideTheSecret() throws Exception {
        Bytes key = webKey(null);
        assertThat(webKey(swtpm.device())).isNotEqualTo(key);
        assertThat(webKey(null)).isEqualTo(key);
    }

    @Test
    void namesAStateDirectoryThatCannotBeWritten() throws Exception {
        Path file = Files.createFile(directory.resolve("state"));
        assertThatThrownBy(() -> open(swtpm.device())).hasMessageContainingAll(file.toString(), "state directory");
    }

    @Test
    void theTemplateThatEnrolledKeysDependOnStaysTheSame() {
        // ECC, SHA-256; fixedTPM, fixedParent, sensitiveDataOrigin, userWithAuth, noDA, restricted, sign; ECDSA, P-256.
        String fixed = "0023000b" + "00050472" + "0000" + "00100018000b00030010";
        byte[] secret = Quotes.DATA.bytes();
        Hash unique = Sha256.of("sporf-attestation-key-2 web".getBytes(US_ASCII), secret);

        assertThat(Bytes.of(TpmKey.template(Role.WEB, secret).toBytes()).hex())
                .isEqualTo(fixed + "0020" + unique + "0000");
    }

    @Test
    void refusesAnotherTpmAtTheSameAddress() throws Exception {
        try (RootOfTrust root = open(swtpm.device())) {
            swtpm.stop();
            Files.delete(directory.resolve("tpm/tpm2-00.permall"));
            swtpm.restart();

            assertThatThrownBy(() -> root.quoter(Role.WEB).quote(Hash.ZERO)).hasMessageContaining("another TPM");
        }
    }

    @Test
    void makesRoomWhenOthersLeftHandlesBehind() throws Exception {
        try (RootOfTrust root = open(swtpm.device())) {
            for (int i = 0; i < 3; i++) {
                tool("tpm2_createprimary", "-G", "ecc");
            }

            assertThat(Quotes.verified(root.quoter(Role.WEB)).selection()).contains(9);
        }
    }

    @Test
    void quotesAgainWhilePcrsMoveButNotForever() throws Exception {
        TpmRelay relay = swtpm.relay();
        try (RootOfTrust root = open(relay.device())) {
            relay.disturbQuotes(2);
            Quotes.verified(root.quoter(Role.WEB));
            assertThat(relay.quotes()).isEqualTo(3);

            relay.disturbQuotes(100);
            assertThatThrownBy(() -> root.quoter(Role.WEB).quote(Hash.ZERO)).hasMessageContaining("PCRs moved");
        }
    }

    @Test
    void retriesABusyTpmButNotForeverAndPrintsNothing() throws Exception {
        TpmRelay relay = swtpm.relay();
        PrintStream standardOutput = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Object providers = Security.getProviders();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try (RootOfTrust root = open(relay.device())) {
            relay.refuseQuotes(2, RC_RETRY);
            Quotes.verified(root.quoter(Role.WEB));

            relay.refuseQuotes(100, RC_RETRY);
            assertThatThrownBy(() -> root.quoter(Role.WEB).quote(Hash.ZERO)).hasMessageContaining("0x922");
        } finally {
            System.setOut(standardOutput);
        }
        assertThat(printed.toByteArray()).isEmpty();
        assertThat(Security.getProviders()).isEqualTo(providers);
    }

    @Test
    void givesUpOnAQuoteThatHangsAndThenRecovers() throws Exception {
        TpmRelay relay = swtpm.relay();
        open(swtpm.device()).close();
        try (RootOfTrust root =
                RootOfTrust.openTpm(relay.device(), directory, KeyTemplates.OWN, Duration.ofSeconds(2))) {
            relay.hold();
            assertThatThrownBy(() -> root.quoter(Role.WEB).quote(Hash.ZERO)).hasMessageContaining("did not answer");

            relay.release();
            assertThat(Quotes.verified(root.quoter(Role.WEB)).selection()).contains(9);
        }
    }

    @Test
    void reachesAUnixSocket() throws Exception {
        Path socket = directory.resolve("tpm.sock");
        Process process = new ProcessBuilder(
                        Programs.require("swtpm", "swtpm").toString(),
                        "socket",
                        "--tpm2",
                        "--tpmstate=dir=" + directory,
                        "--server=type=unixio,path=" + socket,
                        "--flags=not-need-init,startup-clear")
                .start();
        try {
            await().ignoreExceptions().untilAsserted(() -> {
                try (RootOfTrust root = open("unix:" + socket)) {
                    assertThat(Quotes.verified(root.quoter(Role.TIME)).selection())
                            .contains(9);
                }
            });
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void refusesATpmWithoutTheSha256Bank() throws Exception {
        tool("tpm2_pcrallocate", "sha1:all+sha256:none");
        swtpm.restart();

        assertUnavailable(swtpm.device(), "no active SHA-256", "tpm2_pcrallocate");
    }

    @Test
    void usesAnEndorsementPasswordAndNeverPrintsIt() throws Exception {
        Bytes key = webKey(swtpm.device());
        tool("tpm2_changeauth", "-c", "endorsement", "hunter2");
        assertUnavailable(swtpm.device(), "0x9a2", "SPORF_ENDORSEMENT_PASSWORD");

        for (String right : List.of("hunter2", "str:hunter2", "hex:68756e74657232")) {
            try (RootOfTrust root = openWith(right)) {
                assertThat(root.quoter(Role.WEB).attestationKey()).isEqualTo(key);
            }
        }
        for (String wrong : List.of("hunter3", "hex:hunter2", "hunter".repeat(11))) {
            assertThatThrownBy(() -> openWith(wrong))
                    .isInstanceOf(TpmUnavailableException.class)
                    .hasMessageNotContaining("hunter");
        }
    }

    private RootOfTrust openWith(String password) throws IOException {
        return RootOfTrust.openTpm(
                swtpm.device(),
                directory.resolve("state"),
                KeyTemplates.OWN,
                new EndorsementPassword(password),
                Duration.ofSeconds(30));
    }

    @Test
    void neverFallsBack() throws Exception {
        Path file = Files.writeString(directory.resolve("notes"), "keep me");
        swtpm.stop();

        assertUnavailable(swtpm.device(), "refused", "swtpm socket");
        assertUnavailable(directory.resolve("tpmrm0").toString(), "no such file", "group tss");
        assertUnavailable(file.toString(), "not a character device", "TPM 2.0");
        assertUnavailable("tcp://127.0.0.1", "not the address", "tcp://host:port");
        assertUnavailable("", "not the address", "/dev/tpmrm0");
        assertThat(file).hasContent("keep me");
        assertThat(directory.resolve("tpmrm0")).doesNotExist();
        assertThat(directory.resolve("state/web-key.pem")).doesNotExist();
    }

    private void assertUnavailable(String device, String problem, String remedy) {
        assertThatThrownBy(() -> open(device))
                .hasMessageContaining(problem)
                .isInstanceOfSatisfying(TpmUnavailableException.class, e -> {
                    assertThat(e.device()).isEqualTo(device);
                    assertThat(e.remedy()).contains(remedy);
                });
    }

    private Bytes webKey(@Nullable String device) throws IOException {
        try (RootOfTrust root = open(device)) {
            return root.quoter(Role.WEB).attestationKey();
        }
    }

    private RootOfTrust open(@Nullable String device) throws IOException {
        return RootOfTrust.open(device, directory.resolve("state"));
    }

    private String tool(String program, String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(Programs.require(program, "tpm2-tools").toString(), "--tcti", swtpm.tcti()));
        command.addAll(List.of(arguments));
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }
}
