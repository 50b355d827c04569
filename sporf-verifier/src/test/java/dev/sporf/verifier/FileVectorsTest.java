package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.PublishedFile;
import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The vectors for large files, which sporf.js passes too. */
class FileVectorsTest {
    private static final String URL = "https://shop.example/api/file";

    @Test
    void thePublisherMakesTheseRootsAndTrees(@TempDir Path directory) throws IOException {
        for (JsonValue vector : vectors("files").values()) {
            FileMetadata expected = FileMetadata.read(vector.get("metadata"));
            PublishedFile file = publish(expected, directory);

            assertThat(FileMetadata.read(Json.parse(file.metadata()))).isEqualTo(expected);
            assertThat(Sha256.of(Files.readAllBytes(directory.resolve(expected.treeName()))))
                    .isEqualTo(vector.get("treeSha256").hash());
        }
    }

    @Test
    void thePublisherMakesTheseProofs(@TempDir Path directory) throws IOException {
        JsonValue vector = vectors("blocks").get("last-of-two-tiers");

        assertThat(publish(FileMetadata.read(vector.get("metadata")), directory).proof(number(vector, "index")))
                .isEqualTo(vector.get("proof").base64().toArray());
    }

    @Test
    void metadata() {
        vectors("metadata")
                .forEach((name, vector) -> expect(name, vector, () -> {
                    FileMetadata read =
                            AttestedFile.read(vector.get("body").text().getBytes(UTF_8));
                    new AttestedFile(read, URL).requireRevision(number(vector, "minRevision"));
                }));
    }

    @Test
    void blocksWithTheirProofs() {
        vectors("blocks")
                .forEach((name, vector) -> expect(name, vector, () -> {
                    byte[] block = content(number(vector, "offset"), number(vector, "length"));
                    new AttestedFile(FileMetadata.read(vector.get("metadata")), URL)
                            .verifyBlock(
                                    number(vector, "index"),
                                    block,
                                    vector.get("proof").base64().toArray());
                }));
    }

    @Test
    void blocksFromAMirror(@TempDir Path directory) throws IOException {
        int port = Programs.freePort();
        try (Nginx nginx = Nginx.start(directory, "server { listen 127.0.0.1:" + port + "; root .; }")) {
            vectors("mirrors")
                    .forEach((name, vector) -> expect(name, vector, () -> {
                        URI mirror = URI.create("http://127.0.0.1:" + port + "/" + name);
                        readFromMirror(vector, Files.createDirectory(directory.resolve(name)), mirror);
                    }));
        }
    }

    @Test
    void metadataIsUtf8() {
        String body = vectors("metadata").get("good").get("body").text().replace("data.bin", "caf\u00e9");

        assertThatThrownBy(() -> AttestedFile.read(body.getBytes(ISO_8859_1)))
                .hasFieldOrPropertyWithValue("reason", Reason.MALFORMED);
    }

    // Its blocks are alike, so what is left of one in a buffer would complete the next.
    @Test
    void aWholeFileThatIsCutShortIsRejected(@TempDir Path directory) throws Exception {
        Path zeros = Files.write(directory.resolve("zeros"), new byte[8192]);
        String metadata = PublishedFile.builder(zeros).blockSize(4096).build().metadata();
        AttestedFile file = new AttestedFile(AttestedFile.read(metadata.getBytes(UTF_8)), URL);
        file.verify(zeros);

        Files.write(zeros, new byte[8191]);

        assertThatThrownBy(() -> file.verify(zeros)).hasFieldOrPropertyWithValue("reason", Reason.DIGEST_MISMATCH);
    }

    @Property(seed = "6", tries = 300)
    void changedMetadataIsRefusedOrReadsBackTheSame(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] body = vectors("metadata").get("good").get("body").text().getBytes(UTF_8);
        body[random.nextInt(body.length)] = (byte) random.nextInt(160);
        try {
            FileMetadata read = AttestedFile.read(body);
            assertThat(AttestedFile.read(Json.write(read.toJson()))).isEqualTo(read);
            assertThat(new AttestedFile(read, URL).mirrors()).allMatch(URI::isAbsolute);
        } catch (RejectedException e) {
            assertThat(e.reason()).isEqualTo(Reason.MALFORMED);
        }
    }

    private static void readFromMirror(JsonValue vector, Path directory, URI mirror) throws Exception {
        FileMetadata file = FileMetadata.read(
                vectors("files").get(vector.get("file").text()).get("metadata"));
        publish(file, directory);
        change(directory.resolve(file.root().hex()).resolve(file.name()), vector.find("changeContentAt"));
        change(directory.resolve(file.treeName()), vector.find("changeTreeAt"));
        int index = number(vector, "index");

        byte[] block = FileDownloader.builder(new AttestedFile(file, URL))
                .mirrors(List.of(mirror))
                .build()
                .readBlock(index);

        assertThat(block)
                .isEqualTo(
                        content((int) file.blocks().offset(index), file.blocks().length(index)));
    }

    private static PublishedFile publish(FileMetadata like, Path directory) throws IOException {
        Path source = Files.write(
                directory.resolve(like.name()), content(0, (int) like.blocks().size()));
        PublishedFile file = PublishedFile.builder(source)
                .revision(like.revision())
                .blockSize(like.blocks().blockSize())
                .mirror("https://mirror.example/pub")
                .build();
        file.copyTo(directory);
        return file;
    }

    private static void change(Path file, Optional<JsonValue> at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        at.ifPresent(offset -> bytes[(int) offset.number()] ^= 1);
        Files.write(file, bytes);
    }

    private static void expect(String name, JsonValue vector, Executable verification) {
        String outcome = "verified";
        try {
            verification.execute();
        } catch (RejectedException e) {
            outcome = e.reason().toString();
        } catch (Throwable e) {
            throw new AssertionError(name, e);
        }
        assertThat(outcome).as(name).isEqualTo(vector.get("expected").text());
    }

    private static byte[] content(int offset, int length) {
        byte[] content = new byte[length];
        for (int i = 0; i < length; i++) {
            content[i] = (byte) ((offset + i) % 251);
        }
        return content;
    }

    private static int number(JsonValue vector, String name) {
        return (int) vector.get(name).number();
    }

    private static Map<String, JsonValue> vectors(String name) {
        Map<String, JsonValue> vectors = TestData.json(Vectors.DIRECTORY.resolve("files/" + name + ".json"))
                .fields();
        assertThat(vectors).isNotEmpty();
        return vectors;
    }
}
