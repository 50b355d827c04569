package dev.sporf.internal.machine.measurement;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches the directories on the way to places. No stamp shows that an absent place was there for a moment, or that a
 * directory or link above one was swapped and put back. Not safe for threads.
 */
final class PathWatch implements Closeable {
    /** A name on the way to a place, in the directory that the key watches. */
    private record Step(WatchKey directory, Path path) {}

    private final Map<Path, Set<Step>> routes = new HashMap<>();
    private final Set<Path> disturbed = new HashSet<>();
    private @Nullable WatchService service;

    /** Forgets what has happened on the way to this place so far. */
    void watch(Path place, Path realPath) throws IOException {
        if (service == null) {
            service = FileSystems.getDefault().newWatchService();
        }
        forget(place);
        Set<Step> steps = new HashSet<>();
        for (Path end : new Path[] {place.toAbsolutePath(), realPath.toAbsolutePath()}) {
            // A file's or a directory's own name is covered by its stamp.
            Path path = Files.exists(end) && !Files.isSymbolicLink(end) ? end.getParent() : end;
            for (; path != null && path.getParent() != null; path = path.getParent()) {
                Path parent = path.getParent();
                if (Files.isDirectory(parent) && Files.isReadable(parent)) {
                    steps.add(new Step(parent.register(service, ENTRY_CREATE), path));
                }
            }
        }
        routes.put(place, steps);
    }

    void forget(Path place) {
        takeEvents();
        routes.remove(place);
        disturbed.remove(place);
    }

    /** The places to which a name on the way has been made anew since they were last watched. */
    Set<Path> disturbed() {
        takeEvents();
        return Set.copyOf(disturbed);
    }

    @Override
    public void close() throws IOException {
        takeEvents();
        routes.clear();
        if (service != null) {
            service.close();
            service = null;
        }
    }

    private void takeEvents() {
        if (service == null) {
            return;
        }
        for (WatchKey key = service.poll(); key != null; key = service.poll()) {
            Set<Object> created = new HashSet<>();
            boolean overflow = false;
            for (WatchEvent<?> event : key.pollEvents()) {
                overflow |= !event.kind().equals(ENTRY_CREATE);
                created.add(event.context());
            }
            key.reset();
            note(key, created, overflow);
        }
    }

    /** Lost events count only against an absent name, since a directory such as /tmp is busy for its own reasons. */
    private void note(WatchKey directory, Set<Object> created, boolean overflow) {
        routes.forEach((place, steps) -> {
            for (Step step : steps) {
                if (step.directory().equals(directory)
                        && (created.contains(requireNonNull(step.path().getFileName()))
                                || (overflow && Files.notExists(step.path())))) {
                    disturbed.add(place);
                }
            }
        });
    }
}
