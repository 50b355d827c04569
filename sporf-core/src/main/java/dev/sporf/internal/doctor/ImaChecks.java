package dev.sporf.internal.doctor;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether the kernel's list is one that Sporf can attest, and shows what it must. Few kernels let the loaded policy be
 * read, so that is judged by what it has made of this very process.
 */
record ImaChecks(ExaminedHost host, Remedy remedy, Checklist checklist) {
    private static final String POLICY = "IMA policy";
    private static final String LIST = "IMA list";
    private static final String TEMPLATE = "IMA template";
    private static final String HASH = "IMA hash";
    private static final String REPLAY = "IMA replay";
    private static final String PROGRAMS = "programs";
    private static final String READS = "reads";
    private static final String VIOLATIONS = "violations";

    /** As much as a server holds. */
    private static final int MAX_LIST_BYTES = 256 << 20;

    /** What systemd and dracut load. */
    private static final List<String> OTHER_POLICIES = List.of("/etc/ima/ima-policy", "/etc/sysconfig/ima-policy");

    void run(Path list, Map<Integer, Hash> pcrs) {
        checkNoOtherPolicy();
        Optional<byte[]> bytes = read(list);
        if (bytes.isEmpty()) {
            checklist.skip(TEMPLATE);
        }
        bytes.flatMap(this::parse)
                .ifPresentOrElse(
                        entries -> examine(entries, pcrs.get(LogEntry.IMA_PCR)),
                        () -> checklist.skip(HASH, REPLAY, PROGRAMS, READS, VIOLATIONS));
    }

    private void checkNoOtherPolicy() {
        // The other built-in policies appraise, or measure no files.
        Optional<String> builtIn = Stream.of(host.text("/proc/cmdline").split("\\s+"))
                .filter(argument -> argument.equals("ima_tcb") || argument.matches("ima_policy=(.*\\W)?tcb\\b.*"))
                .findFirst();
        Optional<String> file = OTHER_POLICIES.stream().filter(host::has).findFirst();
        if (builtIn.isPresent()) {
            checklist.fail(
                    POLICY,
                    builtIn.get() + " lists all that root reads, secrets too, and not what the service reads",
                    remedy.removeArgument(builtIn.get().split("=", -1)[0]));
        } else if (file.isPresent()) {
            checklist.fail(
                    POLICY,
                    file.get() + " competes with Sporf's",
                    "Move the rules that you need to the end of /etc/sporf/ima-policy, and rebuild the initrd.\n  rm "
                            + file.get() + " && reboot");
        } else {
            checklist.pass(POLICY, "none competes with Sporf's");
        }
    }

    private Optional<byte[]> read(Path list) {
        try (InputStream in = Files.newInputStream(list)) {
            byte[] bytes = in.readNBytes(MAX_LIST_BYTES + 1);
            if (bytes.length <= MAX_LIST_BYTES) {
                checklist.pass(LIST, "this user may read " + list);
                return Optional.of(bytes);
            }
            checklist.fail(LIST, list + " holds over 256 MB", "Load a policy that measures less, and reboot.");
        } catch (IOException e) {
            if (Files.isRegularFile(list)) {
                checklist.fail(LIST, "this user may not read " + list, remedy.grantLog(list));
            } else {
                checklist.fail(LIST, "there is no file " + list, """
                        Boot a kernel with CONFIG_IMA. In a container, mount the list and name it with --sporf.ima.log.
                          mount -t securityfs securityfs /sys/kernel/security""");
            }
        }
        return Optional.empty();
    }

    private Optional<List<LogEntry>> parse(byte[] bytes) {
        List<LogEntry> entries = new ArrayList<>();
        try {
            new LogReader(bytes).forEachRemaining(entries::add);
        } catch (MalformedException e) {
            checklist.fail(
                    TEMPLATE,
                    String.valueOf(e.getMessage()),
                    remedy.addArguments("ima_template=ima-ng ima_hash=sha256"));
            return Optional.empty();
        }
        checklist.pass(TEMPLATE, "Sporf can read every entry, of " + entries.size());
        entries.removeIf(entry -> entry.pcr() != LogEntry.IMA_PCR);
        return Optional.of(entries);
    }

    private void examine(List<LogEntry> entries, @Nullable Hash pcr) {
        List<LogEntry> measured =
                entries.stream().filter(entry -> !entry.isViolation()).toList();
        checkHash(measured);
        if (pcr == null) {
            checklist.skip(REPLAY);
        } else {
            checkReplay(entries, pcr);
        }
        Set<String> names = measured.stream().map(LogEntry::name).collect(Collectors.toSet());
        boolean programs = checkListed(PROGRAMS, host.programs(), names, remedy.loadPolicy());
        checkListed(READS, host.reads(), names, programs ? """
                Run this as the service's user, from a jar that is not of the group sporf-data. If you did, put that
                user's id into the last rules of /etc/sporf/ima-policy, rebuild the initrd, and reboot.""" : "Load the policy, as above.");
        checkViolations(entries);
    }

    private void checkHash(List<LogEntry> measured) {
        measured.stream()
                .filter(entry -> !entry.digest().startsWith("sha256:"))
                .findFirst()
                .ifPresentOrElse(
                        other -> checklist.fail(
                                HASH,
                                other.name() + " has the digest " + other.digest(),
                                remedy.addArguments("ima_hash=sha256")),
                        () -> checklist.pass(HASH, "every digest is SHA-256"));
    }

    private void checkReplay(List<LogEntry> entries, Hash pcr) {
        if (pcr.equals(Hash.ZERO)) {
            checklist.fail(REPLAY, "PCR 10 has never been extended", """
                    IMA found no TPM when the kernel started. Boot a kernel that has this TPM's driver built in, and
                    not as a module. If the host has several TPMs, name the first.""");
            return;
        }
        Hash head = Hash.ZERO;
        for (LogEntry entry : entries) {
            head = entry.extend(head);
            if (head.equals(pcr)) {
                checklist.pass(REPLAY, "the list replays to PCR 10");
                return;
            }
        }
        checklist.fail(
                REPLAY,
                "no prefix of the list replays to PCR 10",
                "Reboot through the firmware, with no kexec or hibernation, and let no program extend PCR 10.");
    }

    private boolean checkListed(String check, List<String> used, Set<String> names, String ifMissing) {
        List<String> missing =
                used.stream().filter(name -> !names.contains(name)).toList();
        if (missing.isEmpty()) {
            checklist.pass(check, "the list shows " + String.join(" and ", used));
        } else {
            checklist.fail(check, "the list lacks " + String.join(" and ", missing), ifMissing);
        }
        return missing.isEmpty();
    }

    private void checkViolations(List<LogEntry> entries) {
        entries.stream()
                .filter(LogEntry::isViolation)
                .findFirst()
                .ifPresentOrElse(
                        first -> checklist.fail(VIOLATIONS, first.name() + " was read while open for writing", """
                                No exclude allows that. Give the file the group sporf-data, or have it replaced by a
                                rename, and reboot. Start Java with -XX:-UsePerfData."""),
                        () -> checklist.pass(VIOLATIONS, "there are none"));
    }
}
