package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.boot.BootGaps;
import dev.sporf.verifier.internal.listing.Digests;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.RootKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the places where a valid policy proves less than its reader may think. */
public final class Weaknesses {
    /** Where firmware, GRUB and systemd-stub record the kernel, the initrd and the command line. */
    private static final Set<Integer> KERNEL_PCRS = Set.of(4, 8, 9, 11);

    private final List<String> found = new ArrayList<>();

    private Weaknesses() {}

    public static List<String> of(PolicyDocument policy) {
        Weaknesses weaknesses = new Weaknesses();
        weaknesses.checkMachines(policy.machines(), policy.issuers());
        weaknesses.found.addAll(Issuers.weaknesses(policy));
        policy.baselines().forEach((name, baseline) -> {
            String subject = "the baseline " + Words.quoted(name) + " ";
            if (policy.uses(name)) {
                weaknesses.checkBaseline(subject, baseline);
            } else {
                weaknesses.found.add(subject + "belongs to no machine, so it checks nothing.");
            }
        });
        return List.copyOf(weaknesses.found);
    }

    /** Says, of a baseline that has releases, how a build passes without being one. */
    public static List<String> buildsApart(Baseline baseline) {
        Set<String> released = baseline.releases().stream()
                .flatMap(release -> release.application().keySet().stream())
                .collect(Collectors.toSet());
        Set<String> apart = new LogDraft()
                .add(baseline.log(LogName.APPLICATION).orElse(LogBaseline.EMPTY))
                .listed()
                .keySet();
        apart.retainAll(released);
        return apart.isEmpty()
                ? List.of()
                : List.of("also allows " + Words.names(apart) + " under digests or groups, so an older or mixed build"
                        + " may pass. Drop that by its jar or its group's name.");
    }

    static boolean pinsKernel(Baseline baseline) {
        return !Collections.disjoint(baseline.pcrs().keySet(), KERNEL_PCRS);
    }

    private void checkMachines(List<Machine> machines, List<Issuer> issuers) {
        for (Role role : Role.values()) {
            boolean certified = issuers.stream()
                    .anyMatch(
                            issuer -> role == Role.WEB || issuer.timeBaseline().isPresent());
            if (!certified && machines.stream().noneMatch(machine -> machine.role() == role)) {
                found.add("there is no " + role + " machine, so no response can verify.");
            }
        }
        for (Machine machine : machines) {
            String subject = "the machine " + Words.quoted(machine.name()) + " ";
            if (machine.root() == RootKind.SOFTWARE) {
                found.add(subject + "has the software root, which proves nothing about hardware.");
            } else if (machine.root() == RootKind.FIRST_USE) {
                found.add(subject + "was enrolled on first use: nothing shows that its key lives in a TPM.");
            }
            if (machine.isUnbound()) {
                found.add(subject + "lists no origins, so it may answer for any site.");
            }
        }
    }

    private void checkBaseline(String subject, Baseline baseline) {
        if (baseline.demandsImage()) {
            Images.weaknesses(baseline).forEach(what -> found.add(subject + what));
        } else if (!baseline.boot().boots().isEmpty()) {
            if (!baseline.pcrs().keySet().containsAll(Set.of(0, 2))) {
                found.add(subject + "does not pin both PCRs 0 and 2, so other firmware could fake its boots' events.");
            }
            for (AllowedBoot boot : baseline.boot().boots()) {
                BootGaps.of(boot)
                        .ifPresent(gap ->
                                found.add(subject + "has the boot " + Words.quoted(boot.name()) + ", which " + gap));
            }
        } else if (baseline.pcrs().isEmpty()) {
            found.add(subject + "pins no boot PCRs, so any kernel may write its logs.");
        } else if (!pinsKernel(baseline)) {
            found.add(subject + "pins none of the boot PCRs 4, 8, 9 and 11, which cover the kernel and its initrd.");
        }
        Optional<LogBaseline> ima = baseline.log(LogName.IMA);
        if (ima.isEmpty()) {
            found.add(subject + "has no ima log, so root on the host can run anything and lie about it.");
        } else if (ima.get().required().stream().allMatch("boot_aggregate"::equals)) {
            found.add(subject + "requires no file in its ima log, so a host that measures nothing passes.");
        }
        for (LogName name : LogName.OF_CODE) {
            baseline.log(name)
                    .ifPresent(log -> checkLog(
                            subject + "allows, in its " + name + " log, ", log, LogDraft.listed(baseline, name)));
        }
        buildsApart(baseline).forEach(what -> found.add(subject + what));
        for (ListedRelease release : baseline.releases()) {
            for (LogName name : LogName.OF_CODE) {
                if (baseline.log(name).isPresent() && release.digests(name).isEmpty()) {
                    found.add(subject + "has the release " + Words.quoted(release.name()) + " with no " + name
                            + " digest, so that log does not show it.");
                }
            }
        }
    }

    private void checkLog(String allows, LogBaseline log, Map<String, Set<String>> listed) {
        for (Exclude exclude : log.excludes()) {
            String pattern = exclude.pattern();
            if (pattern.contains("*")) {
                found.add(allows + "any code under the wide exclude " + Words.quoted(pattern) + ".");
            } else if (listed.containsKey(pattern) || log.required().contains(pattern)) {
                found.add(allows + "any code as " + Words.quoted(pattern) + ", which it both names and excludes.");
            }
        }
        if (log.allowViolations()) {
            found.add(allows + "violations, each of which can hide any content.");
        }
        List<String> unmeasured =
                listed.keySet().stream().filter(LogBaseline::isUnmeasured).toList();
        if (!unmeasured.isEmpty()) {
            found.add(allows + "any code from the places behind " + Words.names(unmeasured) + ".");
        }
        listed.values().removeIf(digests -> digests.stream().allMatch(Digests::isStrong));
        if (!listed.isEmpty()) {
            found.add(allows + "digests of a weak or unknown algorithm for " + Words.names(listed.keySet()) + ".");
        }
    }
}
