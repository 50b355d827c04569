package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.appraisal.BootMatch;
import dev.sporf.verifier.internal.appraisal.ImageMatch;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.ListedImage;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Enrols a machine under a baseline that demands an image. The software is known from its files, so only the platform is
 * taken from the host, and a host that runs anything else is refused.
 *
 * @param machine its name, ready to print
 */
record ImageGrowth(String machine, Observation observed, Report report) {
    /** The baseline that lists the image which a new machine booted. A web server must have one, if any lists images. */
    Optional<String> baselineIn(PolicyDocument policy) {
        Map<String, Baseline> candidates = new LinkedHashMap<>(policy.baselines());
        candidates.values().removeIf(baseline -> !baseline.demandsImage());
        Optional<String> found = candidates.entrySet().stream()
                .filter(entry -> !match(entry.getValue()).booted().isEmpty())
                .min(Comparator.comparing(entry -> !hasPlatform(entry.getValue())))
                .map(Map.Entry::getKey);
        if (found.isEmpty() && !candidates.isEmpty() && observed.role() == Role.WEB) {
            throw unknownImage(candidates.values().iterator().next());
        }
        return found;
    }

    Baseline grow(Baseline before, Optional<Set<Integer>> pcrs) {
        List<ListedRelease> booted = match(before).booted();
        if (booted.isEmpty()) {
            throw unknownImage(before);
        }
        if (booted.stream().noneMatch(release -> fault(before, release).isEmpty())) {
            ListedRelease newest = booted.get(booted.size() - 1);
            throw new UndecidedException(machine + " booted the image of " + Words.quoted(newest.name()) + ", but "
                    + fault(before, newest).orElseThrow() + ". Add the release from all of its files first.");
        }
        Set<Integer> pins = pcrs.orElse(
                before.pcrs().isEmpty()
                        ? Set.copyOf(BootGrowth.PLATFORM_PCRS)
                        : before.pcrs().keySet());
        if (pcrs.isPresent() && !Collections.disjoint(pins, BootLog.SOFTWARE_PCRS)) {
            throw new UndecidedException(
                    "The PCRs " + BootLog.SOFTWARE_PCRS + " are the image's. Leave them out of --pcrs.");
        }
        Baseline after = new BootGrowth(machine, observed, report, report::warn).pin(before, pins);
        if (!ImageMatch.of(before, observed.bootPcrs()).booted().isEmpty()) {
            return after;
        }
        Hash prefix = prefixes(before).stream()
                .filter(candidate ->
                        !matchAfter(before, List.of(candidate)).booted().isEmpty())
                .findFirst()
                .orElseThrow();
        report.changed(machine + ": allowed its firmware's prefix in PCR 4, " + prefix);
        if (!ListedImage.BARE_PREFIXES.contains(prefix)) {
            report.warn("The firmware of " + machine
                    + " has events of its own in PCR 4, which are taken on trust. List them with boot-log.");
        }
        return after.withBoot(after.boot().plusPrefixes(List.of(prefix)));
    }

    private boolean hasPlatform(Baseline baseline) {
        return baseline.pcrs().entrySet().stream()
                .allMatch(pin -> observed.pcrs().containsKey(pin.getKey())
                        && pin.getValue().contains(observed.pcrs().get(pin.getKey())));
    }

    private ImageMatch match(Baseline baseline) {
        return matchAfter(baseline, prefixes(baseline));
    }

    private ImageMatch matchAfter(Baseline baseline, List<Hash> prefixes) {
        return ImageMatch.of(baseline.withBoot(BootBaseline.EMPTY.plusPrefixes(prefixes)), observed.bootPcrs());
    }

    // Only firmware runs before the first separator. A longer prefix could hold another kernel, which faked the rest.
    private List<Hash> prefixes(Baseline baseline) {
        List<Hash> prefixes = new ArrayList<>(baseline.boot().imagePrefixes().orElseThrow());
        prefixes.addAll(ListedImage.BARE_PREFIXES);
        Hash value = Hash.ZERO;
        boolean isSeparated = false;
        for (BootEvent event : observed.boot()
                .log()
                .map(log -> log.events(BootLog.PROGRAM_PCR))
                .orElse(List.of())) {
            if (isSeparated && !BootMatch.FIRMWARE_MARKS.contains(event.digest())) {
                break;
            }
            value = BootLog.extend(value, event.digest());
            isSeparated |= event.digest().equals(BootLog.SEPARATOR);
            if (isSeparated) {
                prefixes.add(value);
            }
        }
        return prefixes;
    }

    /** What its logs hold or lack that would have it rejected as this release. */
    private Optional<String> fault(Baseline baseline, ListedRelease release) {
        return LogName.OF_CODE.stream()
                .filter(log -> baseline.log(log).isPresent())
                .flatMap(log -> fault(baseline, release, log).map(what -> "its " + log + " log " + what).stream())
                .findFirst();
    }

    private Optional<String> fault(Baseline baseline, ListedRelease release, LogName log) {
        LogBaseline allowed = baseline.log(log).orElseThrow();
        List<LogEntry> entries = observed.entries(log);
        boolean hasAggregate = log == LogName.IMA
                && baseline.boot().quotedAggregate()
                && BootGrowth.beginsWithAggregate(entries, observed, baseline);
        List<String> unlisted = entries.stream()
                .skip(hasAggregate ? 1 : 0)
                .filter(entry -> !allowed.allows(entry)
                        && (entry.isViolation() || !baseline.listsFor(release, log, entry.name(), entry.digest())))
                .map(LogEntry::name)
                .toList();
        Set<String> lacking = new TreeSet<>(allowed.required());
        lacking.addAll(log == LogName.APPLICATION ? release.application().keySet() : Set.of());
        lacking.removeAll(observed.digests(log).keySet());
        if (entries.isEmpty()) {
            return Optional.of("is not offered");
        } else if (!unlisted.isEmpty()) {
            return Optional.of("has the unlisted " + Words.names(unlisted));
        }
        return lacking.isEmpty() ? Optional.empty() : Optional.of("lacks " + Words.names(lacking));
    }

    private UndecidedException unknownImage(Baseline baseline) {
        return new UndecidedException(
                machine + " booted no image that the policy lists. "
                        + match(baseline).whyNot()
                        + ". Add its image with policy add --uki. Enrol a host that is no image into another policy, and merge the two.");
    }
}
