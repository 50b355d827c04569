package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.machine.measurement.Footprint.Finding;
import dev.sporf.internal.protocol.log.ClassPathElement;
import dev.sporf.internal.protocol.log.CodeDigest;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects the entries for the places that code is loaded from, for the places that those refer to, and for what
 * becomes of them. Not safe for threads.
 */
final class CodeInventory {
    private static final Logger log = LoggerFactory.getLogger(ApplicationLog.class);

    private static final String AGENT = "agent/";
    private static final String UNMEASURED = "unmeasured/";

    /** A place that keeps changing, such as one with a log file in it, would fill the log and slow every quote. */
    static final int MAX_CHANGES = 64;

    private enum Use {
        LIBRARY,
        AGENT,
        /** The JVM maps it at its start, and never looks for it again. */
        MAPPED,
        /** The application loads it, and is free to update or remove it. */
        PLUG_IN
    }

    /** The name is empty where the contents give it. */
    private record Place(Path path, Use use, String name) {
        static Place of(Path path, Use use, String name) {
            return new Place(path.toAbsolutePath(), use, name);
        }
    }

    private record Measured(Footprint footprint, String name, Hash digest) {}

    private final Set<LogEntry> entries = new LinkedHashSet<>();
    private final Set<Path> visited = new HashSet<>();
    private final Set<Hash> nestedJars = new HashSet<>();
    private final Map<Place, Measured> places = new LinkedHashMap<>();
    private final Map<Place, Integer> changes = new LinkedHashMap<>();
    private final PathWatch routes = new PathWatch();
    private final Set<Place> unrouted = new HashSet<>();

    /** The list only grows. */
    List<LogEntry> entriesFrom(int index) {
        return index == entries.size()
                ? List.of()
                : entries.stream().skip(index).toList();
    }

    boolean has(Path code) {
        return visited.contains(code.toAbsolutePath().normalize()) || places.containsKey(Place.of(code, Use.AGENT, ""));
    }

    /** Adds a jar or directory that the JVM itself was given, and so knows by its real path. */
    void addPath(Path code) throws IOException {
        add(Files.exists(code) ? code.toRealPath() : code);
    }

    void addUrl(String url) throws IOException {
        Optional<Path> file = CodeLocation.fileOf(url);
        if (file.isPresent()) {
            add(file.get());
        } else {
            // The rest of a URL may hold a password.
            addUnmeasured("url/" + url.substring(0, Math.max(0, url.indexOf(':'))));
        }
    }

    /** An agent has its own name, so that allowing a jar as a library does not allow it as an agent. */
    void addAgent(Path jar) throws IOException {
        try {
            measure(Place.of(jar.toRealPath(), Use.AGENT, ""));
        } catch (NoSuchFileException e) {
            throw cannotMeasure(jar, e);
        }
    }

    void addMapped(String name, Path file) throws IOException {
        if (!Files.notExists(file)) {
            measure(Place.of(file, Use.MAPPED, name));
        }
    }

    void addPlugIn(String name, Path code) throws IOException {
        Place place = Place.of(code, Use.PLUG_IN, name);
        measure(place);
        changes.remove(place);
    }

    /** Says in the log that code may come from a place which cannot be measured. */
    void addUnmeasured(String what) {
        if (entries.add(LogEntry.of(UNMEASURED + what, Hash.ZERO))) {
            log.warn(
                    "The application log has the entry {}{}: a policy that allows it allows any code from there",
                    UNMEASURED,
                    what);
        }
    }

    /** Measures again each place that may hold, or have held, other bytes than those that were measured. */
    void addChanges() throws IOException {
        OpenFiles open = new OpenFiles();
        Set<Path> disturbed = routes.disturbed();
        for (Map.Entry<Place, Measured> known : List.copyOf(places.entrySet())) {
            Place place = known.getKey();
            Measured before = known.getValue();
            Finding finding = check(place, before, open);
            if (finding == Finding.SAME && disturbed.contains(place.path()) && isLoadedByTheJvm(place)) {
                finding = Finding.CHANGED;
            }
            if (finding != Finding.SAME) {
                measureAgain(place, before, finding);
            }
        }
        watchRoutes(open);
    }

    void rest() throws IOException {
        routes.close();
        unrouted.addAll(places.keySet());
    }

    private Finding check(Place place, Measured before, OpenFiles open) throws IOException {
        if (!isLoadedByTheJvm(place)
                && (place.use() == Use.MAPPED ? before.footprint().isReplaced() : Files.notExists(place.path()))) {
            places.remove(place);
            return Finding.SAME;
        }
        Footprint footprint = before.footprint();
        if (isLoadedByTheJvm(place) && unrouted.contains(place) && !changes.containsKey(place)) {
            // This is the first look since a start.
            if (footprint.hasOpenRival(open)) {
                return Finding.CHANGED;
            }
            if (footprint.isReplaced() && !footprint.isOpen(open) && adoptCopy(place, before)) {
                return Finding.SAME;
            }
        }
        return footprint.check(before.digest(), open);
    }

    /** A checkpoint of a stopped process is restored among copies of its files. Says whether this is a true one. */
    private boolean adoptCopy(Place place, Measured before) {
        try {
            Footprint copy = Footprint.of(place.path());
            boolean same = CodeDigest.of(place.path()).equals(before.digest());
            if (same) {
                remember(place, new Measured(copy, before.name(), before.digest()));
            }
            return same;
        } catch (IOException e) {
            return false;
        }
    }

    private void measureAgain(Place place, Measured before, Finding finding) throws IOException {
        int logged = entries.size();
        boolean accounted;
        try {
            measure(place);
            // What is there now says nothing of what was there a moment ago, unless it is the first and is news.
            accounted = place.use() == Use.PLUG_IN
                    || (finding == Finding.NEW
                            && (entries.size() > logged || !before.footprint().isAbsent()));
        } catch (ExposedPasswordException e) {
            // So that the next quote finds the same.
            places.put(place, before);
            throw e;
        } catch (IOException e) {
            log.warn("{}", e.getMessage());
            accounted = false;
        }
        log.warn("{}, from which this JVM may load code, has changed since it was measured", place.path());
        boolean givenUp = changes.merge(place, 1, Integer::sum) >= MAX_CHANGES;
        if (givenUp) {
            places.remove(place);
        }
        if (givenUp || !accounted) {
            addUnmeasured("changed/" + before.name());
        }
    }

    /** A jar that is open stays what it is, whatever becomes of the way to it. */
    private void watchRoutes(OpenFiles open) throws IOException {
        for (Place place : List.copyOf(unrouted)) {
            Measured measured = places.get(place);
            if (measured != null && isLoadedByTheJvm(place) && OpenFiles.areKnown()) {
                try {
                    if (measured.footprint().isOpen(open)) {
                        routes.forget(place.path());
                    } else {
                        routes.watch(place.path(), measured.footprint().realPath());
                    }
                } catch (IOException e) {
                    throw new IOException(
                            "Cannot watch " + place.path() + ", from which this JVM may load code (" + e
                                    + "). Raise fs.inotify.max_user_instances or fs.inotify.max_user_watches.",
                            e);
                }
            }
            unrouted.remove(place);
        }
    }

    private static boolean isLoadedByTheJvm(Place place) {
        return place.use() == Use.LIBRARY || place.use() == Use.AGENT;
    }

    private void add(Path code) throws IOException {
        Path key = code.toAbsolutePath().normalize();
        if (visited.add(key)) {
            try {
                measure(Place.of(code, Use.LIBRARY, ""));
            } catch (IOException e) {
                visited.remove(key);
                throw e;
            }
        }
    }

    private void measure(Place place) throws IOException {
        Path code = place.path();
        Footprint footprint;
        ClassPathElement element;
        try {
            footprint = Footprint.of(code);
            if (isLoadedByTheJvm(place) && Files.notExists(code)) {
                log.debug("{} is named as a place to load code from, and is measured if it appears", code);
                remember(place, new Measured(footprint, "absent", Hash.ZERO));
                return;
            }
            element = isLoadedByTheJvm(place)
                    ? ClassPathElement.measure(code)
                    : ClassPathElement.plain(place.name(), CodeDigest.of(code));
            SettingsFiles.check(code);
        } catch (ExposedPasswordException e) {
            throw e;
        } catch (IOException e) {
            throw place.use() == Use.PLUG_IN ? e : cannotMeasure(code, e);
        }
        String prefix = place.use() == Use.AGENT ? AGENT : "";
        // Spring Boot unpacks some nested jars to a temporary folder. They are logged already.
        if (place.use() != Use.LIBRARY || !nestedJars.contains(element.whole())) {
            entries.addAll(element.entries(prefix));
        }
        if (place.use() == Use.LIBRARY) {
            nestedJars.addAll(element.nested().values());
        }
        remember(place, new Measured(footprint, prefix + element.name(), element.whole()));
        addReferences(code, element.classPath());
        addReferences(code, element.indexed());
        if (place.use() == Use.AGENT) {
            addReferences(code, element.bootClassPath());
        }
    }

    private void remember(Place place, Measured measured) {
        places.put(place, measured);
        unrouted.add(place);
    }

    private void addReferences(Path jar, List<String> references) throws IOException {
        for (String reference : references) {
            addUrl(CodeLocation.resolve(jar, reference));
        }
    }

    private static IOException cannotMeasure(Path code, IOException cause) {
        return new IOException(
                "Cannot measure " + code + ", from which this JVM may load code (" + cause
                        + "). Put that right, or start the JVM without it.",
                cause);
    }
}
