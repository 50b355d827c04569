package dev.sporf.internal.measurement;

import dev.sporf.internal.wire.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the entries for the places that code is loaded from, and for the places that those refer to. */
final class CodeInventory {
    private static final Logger log = LoggerFactory.getLogger(ApplicationLog.class);

    private static final String AGENT = "agent/";
    private static final String UNMEASURED = "unmeasured/";

    private final Set<LogEntry> entries = new LinkedHashSet<>();
    private final Set<Path> visited = new HashSet<>();
    private final Set<Hash> nestedJars = new HashSet<>();

    List<LogEntry> entries() {
        return List.copyOf(entries);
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
        ClassPathElement agent = measure(jar);
        Path real = jar.toRealPath();
        entries.addAll(agent.entries(AGENT));
        addReferences(real, agent);
        for (String reference : agent.bootClassPath()) {
            addUrl(CodeLocation.resolve(real, reference));
        }
    }

    void addFile(String name, Path file) throws IOException {
        if (Files.notExists(file)) {
            addAbsent(file);
            return;
        }
        try {
            entries.add(LogEntry.of(name, CodeDigest.of(file)));
        } catch (IOException e) {
            throw cannotMeasure(file, e);
        }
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

    private void add(Path code) throws IOException {
        if (Files.notExists(code)) {
            addAbsent(code);
            return;
        }
        if (!visited.add(code.toAbsolutePath().normalize())) {
            return;
        }
        ClassPathElement element = measure(code);
        // Spring Boot unpacks some nested jars to a temporary folder. They are logged already.
        if (!nestedJars.contains(element.whole())) {
            entries.addAll(element.entries());
        }
        nestedJars.addAll(element.nested().values());
        addReferences(code, element);
    }

    private void addReferences(Path jar, ClassPathElement element) throws IOException {
        for (String reference : element.classPath()) {
            addUrl(CodeLocation.resolve(jar, reference));
        }
        for (String reference : element.indexed()) {
            // An index also lists its own jar, under the name that it was built with.
            String url = CodeLocation.resolve(jar, reference);
            if (CodeLocation.fileOf(url).filter(Files::notExists).isEmpty()) {
                addUrl(url);
            }
        }
    }

    private void addAbsent(Path code) {
        log.info("{} is named as a place to load code from, but does not exist", code);
        entries.add(LogEntry.of(UNMEASURED + "absent", Hash.ZERO));
    }

    private static ClassPathElement measure(Path code) throws IOException {
        try {
            return ClassPathElement.measure(code);
        } catch (IOException e) {
            throw cannotMeasure(code, e);
        }
    }

    private static IOException cannotMeasure(Path code, IOException cause) {
        return new IOException(
                "Cannot measure " + code + ", from which this JVM may load code (" + cause
                        + "). Put that right, or start the JVM without it.",
                cause);
    }
}
