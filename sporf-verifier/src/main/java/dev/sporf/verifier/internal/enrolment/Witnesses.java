package dev.sporf.verifier.internal.enrolment;

import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names in an IMA list whose absence would show that measuring is off: the boot aggregate, the Java launcher for
 * programs, and the JDK's module image and the application's jar for what the service reads.
 */
final class Witnesses {
    private static final String BOOT_AGGREGATE = "boot_aggregate";
    private static final String LAUNCHER = "/bin/java";
    private static final String MODULE_IMAGE = "/lib/modules";

    /** A version, date, build number or commit, which the next release will not have in its path. */
    private static final Pattern RELEASE_MARK = Pattern.compile("\\d\\.\\d|[-_/]v?\\d|[0-9a-f]{7}");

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
        Optional<String> jar = files.values().stream()
                .flatMap(names -> lasting(names).stream())
                .findFirst();
        return Stream.of(aggregate, sole(endingIn(LAUNCHER)), sole(endingIn(MODULE_IMAGE)), jar)
                .flatMap(Optional::stream)
                .toList();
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
    Optional<String> successor(String name, LogBaseline ima, LogBaseline application) {
        if (measured.containsKey(name)) {
            return Optional.of(name);
        }
        for (String part : List.of(LAUNCHER, MODULE_IMAGE)) {
            if (name.endsWith(part)) {
                return Optional.of(sole(endingIn(part)).orElse(name));
            }
        }
        List<String> digests = Stream.concat(Stream.of(ima.digests()), ima.releases().values().stream())
                .flatMap(listed -> listed.getOrDefault(name, Set.of()).stream())
                .toList();
        for (Map.Entry<String, List<String>> entry : files.entrySet()) {
            boolean wasThisJar = digests.stream().anyMatch(digest -> application.allows(entry.getKey(), digest));
            if (wasThisJar && !entry.getValue().isEmpty()) {
                return lasting(entry.getValue());
            }
        }
        return Optional.of(name);
    }

    private static Optional<String> lasting(List<String> copies) {
        return sole(copies).filter(name -> !RELEASE_MARK.matcher(name).find());
    }

    private List<String> endingIn(String part) {
        return measured.keySet().stream().filter(name -> name.endsWith(part)).toList();
    }

    // Of several, it is unknown which is the service's, and the others may be missing after the next boot.
    private static Optional<String> sole(List<String> names) {
        return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
    }
}
