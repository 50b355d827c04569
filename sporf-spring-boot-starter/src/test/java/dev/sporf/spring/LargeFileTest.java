package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.PublishedFile;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Chromium;
import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.AttestedFile;
import dev.sporf.verifier.FileDownloader;
import dev.sporf.verifier.MirrorFault;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring application that publishes a file and is its own mirror, and an nginx that serves other bytes. */
@Tag("slow")
class LargeFileTest {
    private static final int BLOCK = 256 << 10;
    private static final byte[] CONTENT = new byte[12 * BLOCK + 1];
    private static final String MIRRORS = """
            server {
                listen 127.0.0.1:%d;
                root .;
                add_header Access-Control-Allow-Origin *;
                location ~ ^/liar/.*img$ { try_files /zeros =404; }
                location /liar/ { alias mirror/; }
            }
            """;

    @TempDir
    static Path directory;

    private static RunningApp app;
    private static Nginx nginx;
    private static String mirrors;
    private static Policy policy;

    @RestController
    static class Downloads {
        private final PublishedFile image;

        Downloads(@Value("${liar}") String liar) throws IOException {
            image = PublishedFile.builder(directory.resolve("source"))
                    .name("a demo.img")
                    .revision(7)
                    .mirror(liar)
                    .mirror("/")
                    .build();
            image.copyTo(directory.resolve("mirror"));
        }

        @SporfSigned
        @GetMapping(path = "/api/image", produces = MediaType.APPLICATION_JSON_VALUE)
        String image() {
            return image.metadata();
        }
    }

    @BeforeAll
    static void start() throws Exception {
        new Random(6).nextBytes(CONTENT);
        Files.write(directory.resolve("source"), CONTENT);
        Files.write(directory.resolve("zeros"), new byte[CONTENT.length]);
        int port = Programs.freePort();
        nginx = Nginx.start(directory, MIRRORS.formatted(port));
        mirrors = "http://127.0.0.1:" + port;
        app = RunningApp.start(
                directory,
                Downloads.class,
                "liar=" + mirrors + "/liar/",
                "spring.web.resources.static-locations="
                        + Files.createDirectory(directory.resolve("mirror")).toUri());
        policy = Policy.trustOnFirstUse(app.url(""));
    }

    @AfterAll
    static void stop() {
        try (Nginx mirror = nginx;
                RunningApp origin = app) {}
    }

    @Test
    void javaReadsABlockAloneAndTheWholeFile() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(app.url("/api/image")).build();
        AttestedFile file = AttestedFile.of(SporfClient.of(policy).send(request).awaitSeal());
        List<MirrorFault> faults = new ArrayList<>();
        FileDownloader downloader =
                FileDownloader.builder(file).onFault(faults::add).build();

        assertThat(downloader.readBlock(5)).isEqualTo(Arrays.copyOfRange(CONTENT, 5 * BLOCK, 6 * BLOCK));
        assertThat(faults).singleElement().asString().contains(mirrors + "/liar/ lied: block 5");

        downloader.downloadTo(directory.resolve("copy"));
        assertThat(Files.mismatch(directory.resolve("copy"), directory.resolve("source")))
                .isEqualTo(-1);
    }

    @Test
    void aPageStreamsItFromAnotherOrigin() {
        try (Chromium chromium = Chromium.start()) {
            chromium.open(app.url("/plain"));

            Object seen = chromium.run("""
                    const [policy, nginx] = args;
                    const { createSporf, openFile } = await import('/sporf/v1/sporf.js');
                    window.fetch = createSporf({ policy }).fetch;
                    const faults = new Set();
                    const file = await openFile(await fetch('/api/image'), {
                        minRevision: 7,
                        mirrors: [`${nginx}/liar/`, `${nginx}/mirror/`],
                        onFault: ({ mirror, lied }) => faults.add(`${mirror} ${lied}`),
                    });
                    const bytes = await new Response(file.stream()).arrayBuffer();
                    return [new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)).toHex(), ...faults];
                    """, policy.toJson(), mirrors);

            assertThat(seen).isEqualTo(List.of(Sha256.of(CONTENT).hex(), mirrors + "/liar/ true"));
        }
    }
}
