package dev.sporf.verifier.internal.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The application in a live process's log, told apart from its agents and plug-ins. */
public final class RunningCode {
    private final Baseline baseline;
    private final LogBaseline apart;
    private final List<LogEntry> log;
    private final Map<String, Set<String>> code;

    public RunningCode(List<LogEntry> log, Baseline baseline) {
        this.baseline = baseline;
        this.apart = baseline.log(LogName.APPLICATION).orElse(LogBaseline.EMPTY);
        this.log = log.stream().filter(entry -> !entry.isViolation()).toList();
        this.code = digests(withoutWhatIsAllowedApart(classPath(this.log)));
    }

    /** A name that the same code gets wherever it is seen. */
    public static String nameFor(Map<String, Set<String>> code) {
        String entries = code.entrySet().stream()
                .flatMap(entry -> entry.getValue().stream().map(digest -> digest + " " + entry.getKey()))
                .sorted()
                .collect(Collectors.joining("\n"));
        return "enrolled-" + Sha256.of(entries.getBytes(UTF_8)).hex().substring(0, 8);
    }

    /** What a release of it lists. */
    public Map<String, Set<String>> code() {
        return code;
    }

    /** The release that it is, once its agents and plug-ins are allowed. */
    public Optional<ListedRelease> release() {
        Map<String, Set<String>> others = digests(
                log.stream().filter(entry -> !code.containsKey(entry.name())).toList());
        return Releases.matching(baseline.with(LogName.APPLICATION, apart.plus(others)), digests(log));
    }

    /** Whether it passes without being a release, as under a policy of version 1. */
    public boolean needsNoRelease() {
        return Releases.all(code, apart::allows);
    }

    // The class path is logged first. A Boot jar is all of its application, so what follows it was loaded later.
    private static List<LogEntry> classPath(List<LogEntry> log) {
        List<LogEntry> found = new ArrayList<>();
        boolean begun = false;
        for (LogEntry entry : log) {
            EntryKind kind = EntryKind.of(entry.name());
            if (kind == EntryKind.NESTED) {
                found.add(entry);
            } else if (kind == EntryKind.CODE || (kind == EntryKind.PLUG_IN && !begun)) {
                found.add(entry);
                if (!begun && found.size() > 1) {
                    break;
                }
                begun = true;
            }
        }
        return found;
    }

    // Digests that list the application itself were an earlier build's. Otherwise someone chose to keep them apart.
    private List<LogEntry> withoutWhatIsAllowedApart(List<LogEntry> classPath) {
        Set<String> listed = new LogDraft().add(apart).listed().keySet();
        boolean listsABuild = classPath.stream()
                .map(LogEntry::name)
                .filter(name -> !EntryKind.isNested(name))
                .limit(1)
                .anyMatch(listed::contains);
        return classPath.stream()
                .filter(entry -> apart.excludes().stream().noneMatch(exclude -> exclude.matches(entry.name())))
                .filter(entry -> listsABuild || EntryKind.isNested(entry.name()) || !apart.allows(entry))
                .toList();
    }

    private static Map<String, Set<String>> digests(List<LogEntry> entries) {
        Map<String, Set<String>> digests = new LinkedHashMap<>();
        entries.forEach(entry -> digests.computeIfAbsent(entry.name(), unused -> new LinkedHashSet<>())
                .add(entry.digest()));
        return digests;
    }
}
