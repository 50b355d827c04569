package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rest of attestation step 3, for a baseline that demands an image.
 *
 * @param booted the releases whose image fits all the quoted PCRs, oldest first
 * @param whyNot if there are none: how the quote differs from the nearest, in words that are safe to print
 */
public record ImageMatch(List<ListedRelease> booted, String whyNot) {
    private static final Map<Integer, String> MEANINGS = Map.of(
            4, "the firmware started another image, or another program too",
            8, "a boot loader ran",
            9, "the kernel got another command line or initrd",
            11, "the stub measured other sections",
            12, "a command line, add-on or credential came from outside the image",
            13, "a system extension was loaded",
            14, "shim ran");

    private record Candidate(ListedRelease release, List<Integer> differing) {
        /** PCR 4 outweighs all the others, since it says which image this is. */
        int distance() {
            return differing.size() + (differing.contains(BootLog.PROGRAM_PCR) ? MEANINGS.size() : 0);
        }
    }

    public static ImageMatch of(Baseline baseline, Map<Integer, Hash> quoted) {
        List<Hash> prefixes = baseline.boot().imagePrefixes().orElse(List.of());
        if (prefixes.isEmpty()) {
            return new ImageMatch(List.of(), "No machine has been enrolled under it");
        }
        List<Candidate> candidates = baseline.releases().stream()
                .flatMap(release -> release.image().stream()
                        .map(image -> new Candidate(release, differing(image.after(prefixes), quoted))))
                .toList();
        List<ListedRelease> booted = candidates.stream()
                .filter(candidate -> candidate.differing().isEmpty())
                .map(Candidate::release)
                .toList();
        return new ImageMatch(booted, booted.isEmpty() ? explain(candidates, quoted) : "");
    }

    private static List<Integer> differing(Map<Integer, Set<Hash>> allowed, Map<Integer, Hash> quoted) {
        return allowed.entrySet().stream()
                .filter(pcr -> !quoted.containsKey(pcr.getKey())
                        || pcr.getValue().stream()
                                .noneMatch(value -> BootLog.follows(pcr.getKey(), value, quoted.get(pcr.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String explain(List<Candidate> candidates, Map<Integer, Hash> quoted) {
        return candidates.stream()
                .reduce((older, newer) -> older.distance() < newer.distance() ? older : newer)
                .map(nearest ->
                        "Unlike release " + Text.printable(nearest.release().name()) + ", "
                                + nearest.differing().stream()
                                        .map(index -> "PCR " + index + " is "
                                                + (quoted.containsKey(index)
                                                        ? quoted.get(index) + ": " + MEANINGS.get(index)
                                                        : "not quoted"))
                                        .collect(Collectors.joining("; ")))
                .orElse("It has no release with an image");
    }
}
