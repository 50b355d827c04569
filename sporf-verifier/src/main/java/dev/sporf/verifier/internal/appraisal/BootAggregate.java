package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;

/**
 * The first entry of the kernel's list: a hash of the boot PCRs, taken before any program runs. So it also shows that
 * no program has appended an event that the boot left out, such as an initrd's.
 */
public final class BootAggregate {
    /** It covers those below, or before Linux 5.8 those below 8. */
    public static final int PCRS = 10;

    private static final int OLD_PCRS = 8;

    private BootAggregate() {}

    public static boolean isOne(LogEntry entry) {
        return !entry.isViolation() && entry.name().equals("boot_aggregate");
    }

    /** Whether it sums up the quoted PCRs. A boot log that they vouch for gives their values before systemd ran. */
    public static boolean sumsUp(LogEntry entry, Map<Integer, Hash> quoted, Optional<BootLog> log) {
        return isOne(entry) && (isHashOf(entry, quoted, OLD_PCRS, log) || isHashOf(entry, quoted, PCRS, log));
    }

    private static boolean isHashOf(LogEntry entry, Map<Integer, Hash> quoted, int count, Optional<BootLog> log) {
        MessageDigest digest = Sha256.newDigest();
        for (int index = 0; index < count; index++) {
            boolean isLogged = log.isPresent() && log.get().explains(index, quoted);
            Hash value = isLogged ? log.get().pcr(index) : quoted.get(index);
            if (value == null) {
                return false;
            }
            value.feed(digest);
        }
        return entry.digest().equals("sha256:" + Hash.finish(digest));
    }
}
