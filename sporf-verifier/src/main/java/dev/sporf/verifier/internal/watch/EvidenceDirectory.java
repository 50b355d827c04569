package dev.sporf.verifier.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.SecretFile;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the evidence of rejections, within a size. Safe for any number of threads. */
public final class EvidenceDirectory {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

    /** Nothing else in the directory is counted or deleted. */
    private static final Pattern OURS =
            Pattern.compile("\\d{8}T\\d{6}\\.\\d{3}Z-[a-z-]+-[0-9a-f]{8}(\\.again)?\\.json");

    private static final String REPEAT = ".again.json";

    private final Path directory;
    private final long maxBytes;

    /** Makes the directory if need be, and fails now if nothing could be kept there. */
    public EvidenceDirectory(Path directory, long maxBytes) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory, SecretFile.mode(directory, "rwx------"));
        }
        AtomicFile.checkWritable(directory.resolve("evidence"));
        this.directory = directory;
        this.maxBytes = maxBytes;
    }

    /**
     * Makes room by deleting repeats, oldest first. The evidence of how a rejection began gives way only to the
     * beginning of another.
     */
    synchronized void keep(Check check, JsonObject evidence, boolean isRepeat) throws IOException {
        byte[] whole = bytes(evidence.put("watch", check.toJson()));
        byte[] content = whole.length <= maxBytes
                ? whole
                : bytes(new JsonObject().put("watch", check.toJson()).put("incomplete", "it is over the size limit"));
        List<Path> kept = oldestRepeatsFirst();
        long size = content.length;
        for (Path file : kept) {
            size += Files.size(file);
        }
        for (Path file : kept) {
            if (size > maxBytes && (!isRepeat || isRepeat(file))) {
                size -= Files.size(file);
                Files.delete(file);
            }
        }
        if (size <= maxBytes) {
            String name = TIME.format(check.at()) + "-" + check.reason().orElse(Reason.MALFORMED) + "-"
                    + UUID.randomUUID().toString().substring(0, 8) + (isRepeat ? REPEAT : ".json");
            AtomicFile.writePrivate(directory.resolve(name), content);
        }
    }

    private List<Path> oldestRepeatsFirst() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(
                            file -> OURS.matcher(file.getFileName().toString()).matches())
                    .sorted(Comparator.comparing((Path file) -> !isRepeat(file)).thenComparing(file -> file))
                    .toList();
        }
    }

    private static boolean isRepeat(Path file) {
        return file.toString().endsWith(REPEAT);
    }

    private static byte[] bytes(JsonObject json) {
        return (json + "\n").getBytes(UTF_8);
    }
}
