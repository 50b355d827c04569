package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImporterTest {
    private static final String HEX = "ab".repeat(32);
    private static final Set<String> DIGEST = Set.of("sha256:" + HEX);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HEX  /opt/a b\n",
                "HEX *a b\r\n",
                "\uFEFF# sums\n\nHEX  ./a b",
                "sha256:HEX\t/opt/a_b \n",
                "SHA256 (a b) = HEX\n",
                "SHA2-256(a b)= HEX\r",
                "HEX  a b\0",
                "{\"digests\": {\"/opt/a b\": [\"HEX\"]}}",
                "{\"hashes\": {\"/opt/a_b\": [\"sha256:HEX\"]}}"
            })
    void everyFormGivesTheSameEntry(String form) {
        assertThat(read(form.replace("HEX", HEX)).digests()).isEqualTo(Map.of("/opt/a_b", DIGEST));
        assertThat(read(form.replace("HEX", HEX.toUpperCase(Locale.ROOT))).digests())
                .isEqualTo(Map.of("/opt/a_b", DIGEST));
    }

    @Test
    void readsUtf16() {
        assertThat(read((HEX + "  é\r\n").getBytes(UTF_16), false).digests()).containsOnlyKeys("/opt/é");
    }

    @Test
    void agreesWithSha256sumAndWithATree(@TempDir Path directory) throws Exception {
        String sha256sum = Programs.require("sha256sum", "coreutils").toString();
        List<String> names = List.of("a b", "new\nline", "back\\n", "*star", "(x) = y", "#hash", "a\n{");
        for (String name : names) {
            Files.writeString(directory.resolve(name), name);
        }
        Build build = new Build();
        build.addTree(directory, "/opt");
        assertThat(build.ima().digests()).hasSize(names.size());

        for (String form : List.of("--text", "--binary", "--tag", "--zero")) {
            List<String> command =
                    Stream.concat(Stream.of(sha256sum, form), names.stream()).toList();
            assertThat(read(Programs.run(directory, command).out()).digests())
                    .as(form)
                    .isEqualTo(build.ima().digests());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HEX                      | line 1: expected a digest and a name
            HEXab  /a                | 66 hex digits
            HEX  -                   | no file's name
            HEX  ../a                | .. segment
            \\HEX  a\\tb             | escape
            SHA512 (/a) = HEX        | cut short
            {"version": 1}           | use merge
            {"digests": {"/a": [1]}} | digests./a[0] (line 1)
            {"payload": "", "payloadType": "x"} | vnd.keylime
            ' '                      | empty
            """)
    void namesWhatIsWrong(String text, String complaint) {
        assertThatThrownBy(() -> read(text.replace("HEX", HEX)))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aRelativeNameNeedsItsDirectory() {
        Importer importer = new Importer(Optional.empty(), false);
        assertThatThrownBy(() -> importer.read((HEX + "  a").getBytes(UTF_8), new Listing()))
                .hasMessageContaining("--path");
    }

    @Test
    void saysWhatItLeavesOut() {
        Listing listing = read("""
                {"digests": {"/zero": ["%s"], "/md5": ["%s"], "/sha1": ["%s"]}, "keyrings": {".ima": []},
                 "ima": {"ignored_keyrings": ["*"], "dm_policy": {}}, "verification-keys": "{}", "later": 1,
                 "ima-buf": {"kernel_version": ["%s"]}}
                """.formatted(Hash.ZERO, "a".repeat(32), "a".repeat(40), HEX));
        assertThat(listing.digests()).containsOnlyKeys("kernel_version");
        assertThat(listing.warnings()).hasSize(8).allMatch(warning -> warning.startsWith("not carried over"));
    }

    @Test
    void bothFormsOfAKernelsListAgree() throws IOException {
        Path captured = TestData.shared("evidence/captured/ima-ng-violations");
        Listing binary = read(Files.readAllBytes(captured.resolve("binary_runtime_measurements")), false);
        Listing ascii = read(Files.readAllBytes(captured.resolve("ascii_runtime_measurements")), false);
        assertThat(binary.digests()).containsKey("boot_aggregate").isEqualTo(ascii.digests());
        assertThat(binary.warnings()).anyMatch(warning -> warning.contains("violations"));
    }

    @Test
    void aKernelsListMayHaveOldLineEndsButNoTitle() throws IOException {
        String list = Files.readString(TestData.shared("evidence/captured/ima-ng-sha256/ascii_runtime_measurements"));
        assertThat(read(list.replace('\n', '\r')).digests())
                .hasSizeGreaterThan(1)
                .isEqualTo(read(list).digests());
        assertThatThrownBy(() -> read("# web-1\n" + list))
                .hasMessageStartingWith("line 1")
                .hasMessageNotContaining("sha256sum");
    }

    @Test
    void aCommentAboveJsonIsNamedAsTheFault() {
        assertThatThrownBy(() -> read("// web-1\n{}")).hasMessageContaining("JSON has no comments");
    }

    @Test
    void readsABinaryList() {
        assertThat(read(LogEntry.of("/a", Hash.parse(HEX)).bytes(), false).digests())
                .isEqualTo(Map.of("/a", DIGEST));
    }

    @ParameterizedTest
    @CsvSource({
        "runtime-policy.json, 7, 7",
        "runtime-policy-empty.json, 0, 0",
        "runtime-policy-test.json, 1, 21",
        "runtime-policy-test-signed.json, 1, 21",
        "ima-allowlist-short.txt, 1, 21",
        "allowlist-sha1, 0, 1",
        "allowlist-sha256, 1, 1",
        "policy-sha1, 0, 1",
        "policy-sha256, 1, 1",
        "ima-log-sha1, 0, 1",
        "ima-log-sha256, 2, 2"
    })
    void readsKeylimesOwnFiles(String name, int strong, int withSha1) throws IOException {
        byte[] saved = Files.readAllBytes(TestData.shared("evidence/public/keylime-policies/" + name));
        assertThat(read(saved, false).digests()).hasSize(strong);
        assertThat(read(saved, true).digests()).hasSize(withSha1);
    }

    @Test
    void opensASignedPolicyAndSaysThatItIsUnchecked() {
        byte[] payload = ("{\"digests\": {\"/???>>>\": [\"" + HEX + "\"]}}").getBytes(UTF_8);
        Listing listing = read("{\"payloadType\": \"application/vnd.keylime+json\", \"payload\": \""
                + Base64.getUrlEncoder().encodeToString(payload) + "\"}");
        assertThat(listing.digests()).containsOnlyKeys("/???>>>");
        assertThat(listing.warnings()).singleElement().asString().contains("not checked");
    }

    static Listing read(String text) {
        return read(text.getBytes(UTF_8), false);
    }

    static Listing read(byte[] saved, boolean allowSha1) {
        Listing listing = new Listing();
        new Importer(Optional.of("/opt"), allowSha1).read(saved, listing);
        return listing;
    }
}
