package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sporf.PublishedFile;
import dev.sporf.benchmarks.files.NginxMirror;
import dev.sporf.benchmarks.files.Stopwatch;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.fetch.Http;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.NullMarked;
import org.springframework.util.FileSystemUtils;

/** A file of 1 GiB against plain SHA-256. It is in this package to take the metadata without a server. */
@NullMarked
public final class LargeFileBenchmark {
    private static final int SIZE = 1 << 30;
    private static final int BUFFER = 256 << 10;
    private static final int ROUNDS = 5;
    private static final String PLAIN = "Plain SHA-256 of the file";

    private LargeFileBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path directory = Files.createTempDirectory("sporf-large-file");
        try (NginxMirror nginx = new NginxMirror(directory)) {
            Path copy = directory.resolve("copy");
            Map<String, Stopwatch> times = measure(tasks(directory, nginx, copy), copy);
            System.out.printf("Heap: %d MiB%n", Runtime.getRuntime().maxMemory() >> 20);
            System.out.println("| Task | Median ms | Range | MB/s | Of plain SHA-256 |");
            times.forEach((name, watch) -> System.out.printf(
                    "| %s | %.0f | %s | %.0f | %.0f%% |%n",
                    name,
                    watch.medianMillis(),
                    watch.range(),
                    SIZE / 1e3 / watch.medianMillis(),
                    100 * times.getOrDefault(PLAIN, watch).medianMillis() / watch.medianMillis()));
            long proofBytes = nginx.treeBytesSent() / (ROUNDS + 1);
            System.out.printf("Proofs: %d bytes a download, %.3f%%%n", proofBytes, 100.0 * proofBytes / SIZE);
        } finally {
            FileSystemUtils.deleteRecursively(directory);
        }
    }

    private static Map<String, Stopwatch.Task> tasks(Path directory, NginxMirror nginx, Path copy) throws Exception {
        Path source = writeRandom(directory.resolve("image"));
        PublishedFile published =
                PublishedFile.builder(source).mirror("/mirror/").build();
        published.copyTo(directory.resolve("mirror"));
        AttestedFile file = new AttestedFile(
                AttestedFile.read(published.metadata().getBytes(UTF_8)),
                nginx.url("/").toString());
        sync(directory.resolve("mirror").resolve(file.root()).resolve(file.name()));

        Map<String, Stopwatch.Task> tasks = new LinkedHashMap<>();
        tasks.put(PLAIN, () -> hash(Files.newInputStream(source), OutputStream.nullOutputStream()));
        tasks.put("Publishing", () -> PublishedFile.builder(source).build());
        tasks.put("Verifying the file", () -> file.verify(source));
        tasks.put("Plain download with SHA-256", () -> download(nginx.url("/image"), copy));
        tasks.put(
                "Verified download", () -> FileDownloader.builder(file).build().downloadTo(copy));
        return tasks;
    }

    /** The tasks take turns, so that a drift in the machine's speed touches all alike. Round 0 warms up. */
    private static Map<String, Stopwatch> measure(Map<String, Stopwatch.Task> tasks, Path copy) throws Exception {
        Map<String, Stopwatch> times = new LinkedHashMap<>();
        for (int round = 0; round <= ROUNDS; round++) {
            for (Map.Entry<String, Stopwatch.Task> task : tasks.entrySet()) {
                Stopwatch watch =
                        round == 0 ? new Stopwatch() : times.computeIfAbsent(task.getKey(), name -> new Stopwatch());
                watch.time(task.getValue());
                Files.deleteIfExists(copy);
            }
        }
        return times;
    }

    private static void download(URI url, Path copy) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url).build();
        hash(
                Http.newClient()
                        .send(request, HttpResponse.BodyHandlers.ofInputStream())
                        .body(),
                Files.newOutputStream(copy));
        sync(copy);
    }

    private static byte[] hash(InputStream in, OutputStream out) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        byte[] buffer = new byte[BUFFER];
        try (in;
                out) {
            for (int left = SIZE; left > 0; left -= BUFFER) {
                if (in.readNBytes(buffer, 0, BUFFER) < BUFFER) {
                    throw new IOException("The file ended early");
                }
                digest.update(buffer);
                out.write(buffer);
            }
        }
        return digest.digest();
    }

    private static Path writeRandom(Path file) throws IOException {
        SplittableRandom random = new SplittableRandom(6);
        byte[] buffer = new byte[BUFFER];
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int left = SIZE; left > 0; left -= BUFFER) {
                random.nextBytes(buffer);
                out.write(buffer);
            }
        }
        sync(file);
        return file;
    }

    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.force(true);
        }
    }
}
