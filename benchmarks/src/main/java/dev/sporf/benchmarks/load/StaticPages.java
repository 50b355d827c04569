package dev.sporf.benchmarks.load;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Static pages from one server, plain and attested, in interleaved slices. Then what their number costs an epoch. */
public final class StaticPages {
    private static final int CLIENTS = Integer.getInteger("clients", 32);
    private static final int WARM_UP_ROUNDS = Integer.getInteger("warm-up", 10);
    private static final int ROUNDS = Integer.getInteger("rounds", 17);
    private static final int OTHER_FILES = 1000;
    private static final Duration SLICE = Duration.ofMillis(300);
    private static final List<Integer> KILOBYTES = List.of(10, 25);
    private static final Path SITE = Path.of("benchmarks/target/site").toAbsolutePath();

    private StaticPages() {}

    public static void main(String[] args) throws Exception {
        writeSite();
        try (ServerProcess server = ServerProcess.start(
                        "-Dsporf.static.enabled=true",
                        "-Dsporf.static.excludes=/plain/**",
                        "-Dspring.web.resources.static-locations=" + SITE.toUri());
                LoadGenerator load = new LoadGenerator(server, CLIENTS)) {
            interleave(load, WARM_UP_ROUNDS);
            Results results = interleave(load, ROUNDS);
            verify(server);
            KILOBYTES.forEach(size -> print(results, size));
        }
        StaticEpochs.measure();
    }

    /** The first two are the baselines. */
    private static List<Visit> visits(int size) {
        String attested = "/attested/" + size;
        return List.of(
                Visit.withoutProof("Plain", "/plain/" + size),
                Visit.withoutProof("Attested, no proof asked for", attested),
                Visit.withOneProof("One proof a page", attested, false),
                Visit.withOneProof("One proof a page, never the same question", attested, true),
                Visit.withProofEach("A proof for each object", attested));
    }

    private static Results interleave(LoadGenerator load, int rounds) throws Exception {
        List<Visit> visits = new ArrayList<>();
        KILOBYTES.forEach(size -> visits.addAll(visits(size)));
        Results results = new Results();
        Random order = new Random(1);
        for (int round = 0; round < rounds; round++) {
            Collections.shuffle(visits, order);
            for (Visit visit : visits) {
                results.add(visit, load.run(visit, SLICE, LoadGenerator.FLAT_OUT));
            }
        }
        return results;
    }

    /** A fast server whose proofs are wrong is no result. */
    private static void verify(ServerProcess server) throws Exception {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(server.url("")));
        for (int size : KILOBYTES) {
            client.sendAll(Visit.objects("/attested/" + size).stream()
                    .map(path -> HttpRequest.newBuilder(server.url(path)).build())
                    .toList());
        }
    }

    private static void print(Results results, int size) {
        List<Visit> visits = visits(size);
        System.out.printf(
                "%n| %d KB | Objects/s | Server CPU, us | Plain / this (quartiles) | No proof / this |%n", size);
        for (Visit visit : visits) {
            System.out.printf(
                    "| %s | %,.0f | %.1f | %.2f (%.2f to %.2f) | %.2f |%n",
                    visit.label(),
                    results.median(visit, Slice::perSecond),
                    results.median(visit, Slice::cpuMicros),
                    results.cpuRatio(visits.get(0), visit, 0.5),
                    results.cpuRatio(visits.get(0), visit, 0.25),
                    results.cpuRatio(visits.get(0), visit, 0.75),
                    results.cpuRatio(visits.get(1), visit, 0.5));
        }
    }

    private static void writeSite() throws IOException {
        for (int size : KILOBYTES) {
            write(SITE.resolve("plain/" + size), Visit.OBJECTS, size << 10);
            write(SITE.resolve("attested/" + size), Visit.OBJECTS, size << 10);
        }
        write(SITE.resolve("other"), OTHER_FILES, 100); // So that paths are of a real site's length.
    }

    static void write(Path directory, int files, int bytes) throws IOException {
        Files.createDirectories(directory);
        Random random = new Random(files);
        byte[] content = new byte[bytes];
        for (int i = 0; i < files; i++) {
            random.nextBytes(content);
            Path file = directory.resolve(i + ".html");
            if (!Files.exists(file)) {
                Files.write(file, content);
            }
        }
    }
}
