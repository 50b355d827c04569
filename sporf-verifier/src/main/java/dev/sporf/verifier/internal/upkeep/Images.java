package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.ListedImage;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The upkeep of baselines whose releases are images. */
final class Images {
    private Images() {}

    /**
     * A baseline that leaves the software's PCRs to its releases, and keeps the platform's.
     *
     * @param inUse whether it has machines, whose firmware is then taken to start an image with no program before it
     */
    static Baseline demanding(Baseline baseline, boolean inUse) {
        if (baseline.demandsImage()) {
            return baseline;
        }
        Map<Integer, Set<Hash>> platform = new HashMap<>(baseline.pcrs());
        platform.keySet().removeAll(BootLog.SOFTWARE_PCRS);
        return baseline.withPcrs(platform)
                .withBoot(BootBaseline.EMPTY
                        .withQuotedAggregate()
                        .plusPrefixes(inUse ? ListedImage.BARE_PREFIXES : List.of()));
    }

    /** Says what keeps machines from passing under a baseline that demands an image. */
    static List<String> weaknesses(Baseline baseline) {
        List<String> found = new ArrayList<>();
        if (baseline.boot().imagePrefixes().orElseThrow().isEmpty()) {
            found.add("has no platform, so it rejects every machine until one is enrolled.");
        } else if (!baseline.pcrs().keySet().containsAll(Set.of(0, 2))) {
            found.add("does not pin both PCRs 0 and 2, so other firmware could fake its images' measurements.");
        }
        if (baseline.releases().stream().allMatch(release -> release.image().isEmpty())) {
            found.add("demands an image and lists none, so it rejects every machine.");
        }
        for (ListedRelease release : baseline.releases()) {
            if (release.image().isEmpty()) {
                found.add(
                        "has the release " + Words.quoted(release.name()) + " with no image, so no verdict names it.");
            }
        }
        return found;
    }

    static void warnOfDropped(Baseline after, List<ListedRelease> dropped, Consumer<String> warnings) {
        List<ListedRelease> left = after.releases().stream()
                .filter(release -> release.image().isPresent())
                .toList();
        for (ListedRelease release : dropped) {
            if (release.image().isPresent() && left.isEmpty()) {
                warnings.accept("no image is left, so hosts are rejected until one is added.");
            }
            left.stream()
                    .filter(twin -> twin.image().equals(release.image()))
                    .forEach(twin -> warnings.accept("the image of " + Words.quoted(release.name())
                            + " can still boot, as the release " + Words.quoted(twin.name()) + "."));
        }
    }
}
