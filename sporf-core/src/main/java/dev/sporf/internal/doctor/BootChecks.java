package dev.sporf.internal.doctor;

import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Whether the boot was measured, and has a log by which a verifier can judge it. */
record BootChecks(Remedy remedy, Checklist checklist) {
    private static final String LOADER = "boot loader";
    private static final String LOG = "boot log";
    private static final String REPLAY = "boot replay";

    private static final int GRUB_COMMANDS = 8;
    private static final int FILES = 9;
    private static final int UNIFIED_IMAGE = 11;

    void run(Path file, Map<Integer, Hash> pcrs) {
        if (pcrs.isEmpty()) {
            checklist.skip(LOADER);
        } else if (isExtended(FILES, pcrs) && (isExtended(GRUB_COMMANDS, pcrs) || isExtended(UNIFIED_IMAGE, pcrs))) {
            checklist.pass(LOADER, "it measured what it started");
        } else {
            checklist.fail(LOADER, "nothing measured the kernel's command line and initrd", remedy.measureBoot());
        }

        BootLog log;
        try (InputStream in = Files.newInputStream(file)) {
            log = BootLog.read(in.readNBytes(BootLog.MAX_BYTES + 1));
        } catch (IOException e) {
            if (Files.isRegularFile(file)) {
                failToRead("this user may not read " + file, remedy.grantLog(file));
            } else {
                failToRead("there is no file " + file, remedy.getBootLog());
            }
            return;
        } catch (MalformedException e) {
            failToRead(
                    String.valueOf(e.getMessage()),
                    "Choose SHA-256 and the log format TCG 2 in the firmware's TPM settings, or update the firmware.");
            return;
        }
        checkServable(log);
        checkReplay(log, pcrs);
    }

    private void checkServable(BootLog log) {
        try {
            int events = BootLogFile.toServe(log).events().size();
            checklist.pass(LOG, events + " events, with Secure Boot " + (log.isSecureBoot() ? "on" : "off"));
        } catch (MalformedException e) {
            checklist.fail(
                    LOG,
                    "Sporf will not serve it: " + e.getMessage(),
                    "Take the password out of the boot loader's settings, and reboot. GRUB takes password_pbkdf2.");
        }
    }

    private static boolean isExtended(int index, Map<Integer, Hash> pcrs) {
        return !Hash.ZERO.equals(pcrs.get(index));
    }

    private void failToRead(String found, String cure) {
        checklist.fail(LOG, found, cure);
        checklist.skip(REPLAY);
    }

    private void checkReplay(BootLog log, Map<Integer, Hash> pcrs) {
        if (pcrs.isEmpty()) {
            checklist.skip(REPLAY);
            return;
        }
        log.mismatch(pcrs)
                .ifPresentOrElse(
                        why -> checklist.fail(REPLAY, why, """
                                Reboot through the firmware, with no kexec. If that does not help, update the firmware,
                                or set sporf.boot.log=none to have PCR values pinned instead."""),
                        () -> checklist.pass(REPLAY, "the log replays to the PCRs by which a boot is judged"));
    }
}
