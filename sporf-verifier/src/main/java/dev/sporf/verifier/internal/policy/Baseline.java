package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The states that a machine may be in. A PCR or log that is not named here is not appraised.
 *
 * @param pcrs the allowed values of each pinned PCR
 * @param releases oldest first, each with a name of its own
 */
public record Baseline(
        Map<Integer, Set<Hash>> pcrs, Map<LogName, LogBaseline> logs, List<ListedRelease> releases, BootBaseline boot) {
    /** Appraises nothing. */
    public static final Baseline EMPTY = new Baseline(Map.of(), Map.of(), List.of(), BootBaseline.EMPTY);

    public Baseline {
        pcrs = Multimaps.copyOf(new TreeMap<>(pcrs));
        logs = Map.copyOf(logs);
        releases = List.copyOf(releases);
    }

    public Optional<LogBaseline> log(LogName name) {
        return Optional.ofNullable(logs.get(name));
    }

    public Optional<ListedRelease> release(String name) {
        return releases.stream().filter(release -> release.name().equals(name)).findFirst();
    }

    /** Whether a machine must have booted the image of one of its releases. */
    public boolean demandsImage() {
        return boot.imagePrefixes().isPresent();
    }

    /**
     * Whether a release lets an entry run on its image. One that lists no application takes those that have no image.
     */
    public boolean listsFor(ListedRelease booted, LogName log, String name, String digest) {
        return booted.lists(log, name, digest)
                || (booted.application().isEmpty()
                        && releases.stream()
                                .anyMatch(other -> other.image().isEmpty() && other.lists(log, name, digest)));
    }

    /** This baseline with more PCR values beside its own. */
    public Baseline plus(Map<Integer, Set<Hash>> more) {
        return withPcrs(Multimaps.union(pcrs, more));
    }

    public Baseline withPcrs(Map<Integer, Set<Hash>> changed) {
        return new Baseline(changed, logs, releases, boot);
    }

    public Baseline withBoot(BootBaseline changed) {
        return new Baseline(pcrs, logs, releases, changed);
    }

    public Baseline withReleases(List<ListedRelease> changed) {
        return new Baseline(pcrs, logs, changed, boot);
    }

    public Baseline with(LogName name, LogBaseline log) {
        Map<LogName, LogBaseline> changed = new HashMap<>(logs);
        changed.put(name, log);
        return new Baseline(pcrs, changed, releases, boot);
    }
}
