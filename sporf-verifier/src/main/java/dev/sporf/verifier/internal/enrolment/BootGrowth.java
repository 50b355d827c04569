package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.appraisal.BootAggregate;
import dev.sporf.verifier.internal.appraisal.BootMatch;
import dev.sporf.verifier.internal.boot.BootGaps;
import dev.sporf.verifier.internal.boot.LoggedBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Grows a baseline until it allows a machine's boot. One that already judges boots goes on in its own way, by pins or
 * by events, unless the user names the PCRs.
 *
 * @param rejections takes each reason why the machine will still be rejected
 */
record BootGrowth(String machine, Observation observed, Report report, Consumer<String> rejections) {
    /** The firmware, its drivers and their settings. */
    static final List<Integer> PLATFORM_PCRS = List.of(0, 2, 3);

    /** 1, 5, 6 and 15 change with boot entries, disks and the host's identity. */
    private static final List<Integer> PCRS_WITHOUT_LOG = List.of(0, 2, 3, 4, 7, 8, 9, 11, 12, 13, 14);

    /** What must be equal for two machines to have booted alike. */
    static List<Object> essence(Observation observed) {
        Map<Integer, Hash> pins = new TreeMap<>(observed.bootPcrs());
        pins.keySet().retainAll(usualPins(observed));
        return List.of(pins, observed.boot().log().map(LoggedBoot::of).map(AllowedBoot::events));
    }

    /** Takes the PCRs to pin in place of the baseline's own, if the user named any. */
    Baseline grow(Baseline before, Optional<Set<Integer>> asked) {
        Baseline after = before;
        if (observed.root() == RootKind.SOFTWARE && asked.isPresent()) {
            throw new UndecidedException(machine + " has the software root, whose PCRs say nothing. Leave out --pcrs.");
        } else if (observed.root() != RootKind.SOFTWARE) {
            boolean hasBoots = !before.boot().boots().isEmpty();
            boolean isNew = before.pcrs().isEmpty() && !hasBoots;
            after = pin(
                    before,
                    asked.orElse(isNew ? usualPins(observed) : before.pcrs().keySet()));
            if (isNew || hasBoots || asked.isPresent()) {
                after = withEvents(after);
            }
            after = withAggregate(after);
        }
        after.pcrs().forEach((index, values) -> {
            Hash value = observed.pcrs().get(index);
            if (value == null || !values.contains(value)) {
                rejections.accept("its baseline pins PCR " + index + ", which it does not quote with such a value");
            }
        });
        if (!after.boot().boots().isEmpty() && observed.boot().log().isEmpty()) {
            rejections.accept("its baseline lists boots, but " + observed.boot().whyNot());
        }
        return after;
    }

    static boolean beginsWithAggregate(List<LogEntry> entries, Observation observed, Baseline baseline) {
        Optional<BootLog> appraised =
                observed.boot().log().filter(log -> !baseline.boot().boots().isEmpty());
        return !entries.isEmpty() && BootAggregate.sumsUp(entries.get(0), observed.pcrs(), appraised);
    }

    private static Set<Integer> usualPins(Observation observed) {
        Set<Integer> usual = new TreeSet<>(observed.boot().log().isPresent() ? PLATFORM_PCRS : PCRS_WITHOUT_LOG);
        usual.retainAll(observed.pcrs().keySet());
        return usual;
    }

    Baseline pin(Baseline before, Set<Integer> indexes) {
        Map<Integer, Set<Hash>> kept = new TreeMap<>(before.pcrs());
        if (kept.keySet().retainAll(indexes)) {
            Set<Integer> gone = new TreeSet<>(before.pcrs().keySet());
            gone.removeAll(indexes);
            report.changed(machine + ": unpinned the PCRs " + gone);
        }
        Map<Integer, Set<Hash>> added = new TreeMap<>();
        for (int index : indexes) {
            Hash value = observed.bootPcrs().get(index);
            if (value == null && !kept.containsKey(index)) {
                throw new UndecidedException(machine + " does not quote PCR " + index + ". Leave it out of --pcrs.");
            } else if (value != null && !kept.getOrDefault(index, Set.of()).contains(value)) {
                added.put(index, Set.of(value));
            }
        }
        if (!added.isEmpty()) {
            report.changed(machine + ": allowed the present values of the boot PCRs " + added.keySet());
        }
        return before.withPcrs(kept).plus(added);
    }

    private Baseline withEvents(Baseline before) {
        BootLog log = observed.boot().log().orElse(null);
        if (log == null) {
            if (before.boot().boots().isEmpty()) {
                report.warn(machine + " is judged by pinned PCRs, since "
                        + observed.boot().whyNot() + ". Under GRUB, 8 and 9 change whenever grubenv does.");
            }
            return before;
        } else if (BootMatch.allows(before.boot().boots(), log)) {
            return before;
        }
        BootBaseline grown = before.boot().plus(LoggedBoot.of(log));
        AllowedBoot boot = grown.boots().get(grown.boots().size() - 1);
        report.changed(machine + ": allowed the boot " + Words.quoted(boot.name()) + ", by its events");
        BootGaps.of(boot).ifPresent(gap -> report.warn("The boot log of " + machine + " " + gap));
        if (boot.grub().orElse(List.of()).stream()
                .anyMatch(file -> file.description().endsWith("grubenv"))) {
            report.warn(machine + " cannot show what its grubenv held, so it is rejected once that file changes."
                    + " Remove unusual variables with grub-editenv, or allow each state with policy add --grub-file.");
        }
        return before.withBoot(grown);
    }

    // While all that it covers is pinned, listing it adds no limit, and keeps a policy at its version.
    private Baseline withAggregate(Baseline before) {
        if (!beginsWithAggregate(observed.entries(LogName.IMA), observed, before)
                || before.boot().quotedAggregate()
                || IntStream.range(0, BootAggregate.PCRS).allMatch(before.pcrs()::containsKey)) {
            return before;
        }
        report.changed(machine + ": allowed any boot_aggregate that is the hash of its quoted PCRs");
        return before.withBoot(before.boot().withQuotedAggregate());
    }
}
