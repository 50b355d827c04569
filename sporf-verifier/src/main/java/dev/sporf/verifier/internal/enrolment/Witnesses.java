package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names in an IMA list whose absence would show that measuring is off: the boot aggregate, the Java launcher for
 * programs, and the JDK's module image and the application's jar for what the service reads.
 */
final class Witnesses {
    private static final String BOOT_AGGREGATE = "boot_aggregate";
    private static final String LAUNCHER = "/bin/java";
    private static final String MODULE_IMAGE = "/lib/modules";
    private static final String DAEMON = "/sporf-daemon.jar";

    /** A jar or WAR, other than the JDK's own. */
    private static final Pattern ARCHIVE = Pattern.compile("/.*(?<!/lib/jrt-fs)\\.[jw]ar");

    /** A version, date, build number or commit, which the next release will not have in its path. */
    private static final Pattern RELEASE_MARK = Pattern.compile("\\d\\.\\d|[-_/]v?\\d|[0-9a-f]{7}");

    private static final Pattern TEMPORARY = Pattern.compile(".*/tmp/");

    private final Map<String, Set<String>> measured;

    /** For each entry of the application log, in order, the files that the kernel measured with its digests. */
    private final Map<String, List<String>> files = new LinkedHashMap<>();

    Witnesses(Map<String, Set<String>> ima, Map<String, Set<String>> application) {
        measured = ima;
        Map<String, List<String>> byDigest = new HashMap<>();
        ima.forEach((name, digests) -> digests.forEach(digest ->
                byDigest.computeIfAbsent(digest, unused -> new ArrayList<>()).add(name)));
        application.forEach((entry, digests) -> files.put(
                entry,
                digests.stream()
                        .flatMap(digest -> byDigest.getOrDefault(digest, List.of()).stream())
                        .toList()));
    }

    /** Those that are likely to be there again, after a reboot and with the next release. */
    List<String> lasting() {
        Optional<String> aggregate = Optional.of(BOOT_AGGREGATE).filter(measured::containsKey);
        return withApplication(Stream.of(aggregate, sole(endingIn(LAUNCHER)), sole(endingIn(MODULE_IMAGE)))
                .flatMap(Optional::stream)
                .toList());
    }

    /** These names, with the application's jars if none of them stands for it. */
    List<String> withApplication(List<String> required) {
        return required.stream().anyMatch(Witnesses::mayBeApplication)
                ? required
                : Stream.concat(required.stream(), lastingJars()).distinct().toList();
    }

    // Behind the daemon no application log says which jars are the service's, so all count.
    private Stream<String> lastingJars() {
        return files.isEmpty()
                ? measured.keySet().stream().filter(ARCHIVE.asMatchPredicate()).filter(Witnesses::isLasting)
                : files.values().stream().flatMap(copies -> lasting(copies).stream());
    }

    /** Whether a list shows an application at all: it holds a jar, or another file that stands for one. */
    static boolean showApplication(Set<String> measured, List<String> required) {
        return Stream.concat(measured.stream().filter(ARCHIVE.asMatchPredicate()), required.stream())
                .anyMatch(Witnesses::mayBeApplication);
    }

    /** The jars that stand for the application where no log says which are its own: those required, or else all. */
    static Set<String> applicationJars(Set<String> measured, List<String> required) {
        Set<String> jars = measured.stream()
                .filter(ARCHIVE.asMatchPredicate())
                .filter(name ->
                        mayBeApplication(name) && !TEMPORARY.matcher(name).lookingAt())
                .collect(Collectors.toCollection(HashSet::new));
        if (required.stream().anyMatch(jars::contains)) {
            jars.retainAll(required);
        }
        return jars;
    }

    private static boolean mayBeApplication(String name) {
        return !name.equals(BOOT_AGGREGATE)
                && Stream.of(LAUNCHER, MODULE_IMAGE, DAEMON).noneMatch(name::endsWith);
    }

    static boolean showPrograms(List<String> names) {
        return names.stream().anyMatch(name -> name.endsWith(LAUNCHER));
    }

    static boolean showReads(List<String> names) {
        return names.stream().anyMatch(name -> !name.equals(BOOT_AGGREGATE) && !name.endsWith(LAUNCHER));
    }

    /**
     * What to require in place of a name. That is the name itself, unless the JDK or the jar that it stood for is now
     * measured elsewhere.
     */
    Optional<String> successor(String name, Baseline baseline) {
        if (measured.containsKey(name)) {
            return Optional.of(name);
        }
        for (String part : List.of(LAUNCHER, MODULE_IMAGE)) {
            if (name.endsWith(part)) {
                return Optional.of(sole(endingIn(part)).orElse(name));
            }
        }
        Set<String> digests = LogDraft.listed(baseline, LogName.IMA).getOrDefault(name, Set.of());
        Map<String, Set<String>> application = LogDraft.listed(baseline, LogName.APPLICATION);
        for (Map.Entry<String, List<String>> entry : files.entrySet()) {
            boolean wasThisJar =
                    digests.stream().anyMatch(application.getOrDefault(entry.getKey(), Set.of())::contains);
            if (wasThisJar && !entry.getValue().isEmpty()) {
                return lasting(entry.getValue());
            }
        }
        return Optional.of(name);
    }

    private static Optional<String> lasting(List<String> copies) {
        return sole(copies.stream().filter(Witnesses::isLasting).toList());
    }

    private static boolean isLasting(String name) {
        return !TEMPORARY.matcher(name).lookingAt()
                && !RELEASE_MARK.matcher(name).find();
    }

    private List<String> endingIn(String part) {
        return measured.keySet().stream().filter(name -> name.endsWith(part)).toList();
    }

    // Of several, it is unknown which is the service's, and the others may be missing after the next boot.
    private static Optional<String> sole(List<String> names) {
        return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
    }
}
