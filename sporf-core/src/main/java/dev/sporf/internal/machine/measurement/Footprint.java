package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.log.CodeDigest;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stamps of a file, or of all that a directory holds. Taken before it is hashed, they show any later change. */
final class Footprint {
    /** Twice the slowest tick of the kernel's clock for files. */
    private static final Duration TICK = Duration.ofMillis(20);

    private static final Duration COARSE_TICK = Duration.ofSeconds(1).plus(TICK);

    enum Finding {
        /** The process can load nothing from here but what was hashed. */
        SAME,
        /** There is something more to hash, and nothing has come and gone. */
        NEW,
        /** It may have held anything since it was hashed. */
        CHANGED
    }

    private final Path path;
    private final Path realPath;
    private final Map<Path, Stamp> within = new HashMap<>();
    private Stamp own;

    /** The last stamp of the file that was hashed, while another file has its name. */
    private @Nullable Stamp displaced;

    private Footprint(Path path) throws IOException {
        this.path = path;
        this.own = Stamp.of(path);
        this.realPath = isAbsent() ? path : path.toRealPath();
        if (Files.isDirectory(path)) {
            CodeDigest.filesUnder(path, visited -> within.put(visited, Stamp.of(visited)));
        }
    }

    static Footprint of(Path path) throws IOException {
        Footprint first = new Footprint(path);
        return first.awaitNextTick() ? new Footprint(path) : first;
    }

    boolean isAbsent() {
        return own.equals(Stamp.NONE);
    }

    Path realPath() {
        return realPath;
    }

    boolean isOpen(OpenFiles open) throws IOException {
        return within.isEmpty() && open.descriptorOf(own).isPresent();
    }

    /** Whether the process has an earlier or a later file of this name open, which has lost the name since. */
    boolean hasOpenRival(OpenFiles open) throws IOException {
        return open.holdsUnlinked(realPath, own);
    }

    /** Whether the path leads to another file by now, or to none. */
    boolean isReplaced() {
        return !Stamp.of(path).isSameFileAs(own);
    }

    /** Reads no content, unless a jar has just lost its name. */
    Finding check(Hash digest, OpenFiles open) throws IOException {
        Stamp now = Stamp.of(path);
        if (now.equals(own) && displaced == null) {
            // A file that is added or removed moves its directory's stamp.
            boolean same = within.entrySet().stream()
                    .allMatch(file -> Stamp.of(file.getKey()).equals(file.getValue()));
            return same ? Finding.SAME : Finding.CHANGED;
        }
        if (isAbsent()) {
            return Finding.NEW;
        }
        boolean inPlace = now.isSameFileAs(own) && displaced == null;
        return inPlace || !within.isEmpty() ? Finding.CHANGED : checkDisplaced(now, digest, open);
    }

    /** A class loader keeps its jar open, and goes on reading that one whatever has its name. */
    private Finding checkDisplaced(Stamp now, Hash digest, OpenFiles open) throws IOException {
        Optional<Path> descriptor = open.descriptorOf(own);
        if (descriptor.isEmpty() || hasOpenRival(open)) {
            return Finding.CHANGED;
        }
        Stamp held = Stamp.of(descriptor.get());
        // Losing a name moves the ctime too, so only the bytes can tell.
        if (!held.equals(displaced)
                && !(held.modified().equals(own.modified())
                        && CodeDigest.of(descriptor.get()).equals(digest))) {
            return Finding.CHANGED;
        }
        if (now.isSameFileAs(own)) {
            own = held;
            displaced = null;
            return Finding.SAME;
        }
        displaced = held;
        return open.descriptorOf(now).isPresent() ? Finding.NEW : Finding.SAME;
    }

    /** A second write within one tick would leave a stamp as it is. Says whether the newest was that young. */
    private boolean awaitNextTick() {
        Instant newest = Stream.concat(Stream.of(own), within.values().stream())
                .map(stamp -> stamp.changed().toInstant())
                .max(Instant::compareTo)
                .orElseThrow();
        boolean wholeSeconds = newest.truncatedTo(ChronoUnit.SECONDS).equals(newest);
        Duration tick = wholeSeconds ? COARSE_TICK : TICK;
        if (Duration.between(newest, Instant.now()).abs().compareTo(tick) >= 0) {
            return false;
        }
        long end = System.nanoTime() + tick.toNanos();
        for (long left = tick.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        return true;
    }
}
