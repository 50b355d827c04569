package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The firmware's log, as this machine serves it. Nothing that is wrong with it stops a quote, since a verifier can pin
 * PCRs without it. Safe for any number of threads.
 */
public final class BootLogFile {
    public static final Path KERNEL_FILE = Path.of("/sys/kernel/security/tpm0/binary_bios_measurements");

    private static final Logger log = LoggerFactory.getLogger(BootLogFile.class);
    private static final String ONLY_PINS = "Verifiers can judge this host's boot only by pinned PCRs.";

    /** Even the digest of such an event would let its password be guessed. */
    private static final Pattern PASSWORD = Pattern.compile("(?m)(?:^|grub_cmd:? )\\s*+(?:password|cryptomount.* -p) "
            + "|(?i:password|passwd|passphrase|secret|token)=[^\\s$]"
            + "|(?://|iscsi:)[^\\s/:@]++:[^\\s/@]++@");

    /** Its salt keeps the digest from telling anything. */
    private static final String PASSWORD_HASH = "grub.pbkdf2.";

    private final @Nullable Path path;
    private @Nullable BootLog boot;
    private ServedLog served = new ServedLog();
    private Optional<LogClaim> claim = Optional.empty();
    private boolean warned;

    private BootLogFile(@Nullable Path path) {
        this.path = path;
    }

    public static BootLogFile none() {
        return new BootLogFile(null);
    }

    /**
     * Reads the log that {@code sporf.boot.log} names.
     *
     * @param setting a path, {@code none}, or null for the default
     * @param deviceFile whether the TPM is the kernel's own, whose log is then the default
     */
    public static BootLogFile open(@Nullable String setting, boolean deviceFile) {
        boolean isDefault = setting == null || setting.isBlank();
        if (isDefault
                ? !deviceFile
                : "none".equalsIgnoreCase(String.valueOf(setting).strip())) {
            return none();
        }
        BootLogFile file = new BootLogFile(isDefault ? KERNEL_FILE : Path.of(String.valueOf(setting)));
        file.read();
        return file;
    }

    /**
     * What a verifier needs of a log, and no more: every digest, but only the descriptions of software.
     *
     * @throws MalformedException if it must not be published
     */
    public static BootLog toServe(BootLog whole) {
        GrubEnvironment environments = new GrubEnvironment(whole);
        Map<Hash, Optional<byte[]>> found = new HashMap<>();
        List<BootEvent> events = new ArrayList<>();
        for (BootEvent event : whole.events()) {
            String description = event.description();
            if (!BootLog.SOFTWARE_PCRS.contains(event.pcr())) {
                events.add(event.withData(new byte[0]));
            } else if (PASSWORD.matcher(description).find()) {
                throw new MalformedException("a boot loader's command or the kernel's command line spells out a"
                        + " password, in PCR " + event.pcr());
            } else if (description.contains(PASSWORD_HASH)) {
                events.add(event.withData("(a command with a password's hash)".getBytes(US_ASCII)));
            } else if (event.pcr() == Grub.FILE_PCR && description.endsWith("grubenv")) {
                events.add(found.computeIfAbsent(event.digest(), environments::find)
                        .map(event::withData)
                        .filter(Grub::isHarmless)
                        .orElse(event));
            } else {
                events.add(event);
            }
        }
        return whole.withEvents(events);
    }

    /** Reads the file again, as after a reset of the TPM. Another log is another {@link #served}, and so another run. */
    public synchronized void read() {
        Optional<LogEntry> entry = Optional.ofNullable(path).flatMap(BootLogFile::readEntry);
        Optional<LogClaim> fresh = entry.map(whole -> LogClaim.stated(LogName.BOOT, 1, whole.extend(Hash.ZERO)));
        if (!fresh.equals(claim)) {
            claim = fresh;
            boot = entry.map(BootLog::of).orElse(null);
            served = entry.map(ServedLog::of).orElseGet(ServedLog::new);
        }
    }

    public synchronized ServedLog served() {
        return served;
    }

    /** What an attestation says of it. One that does not replay is served too, so that a verifier can say why. */
    public synchronized Optional<LogClaim> claim(Map<Integer, Hash> quoted) {
        if (boot != null && !warned) {
            Optional<String> mismatch = boot.mismatch(quoted);
            mismatch.ifPresent(why -> log.warn("The boot log {} does not match: {}. {}", path, why, ONLY_PINS));
            warned = mismatch.isPresent();
        }
        return claim;
    }

    private static Optional<LogEntry> readEntry(Path path) {
        // The kernel gives this file no size.
        try (InputStream in = new FileInputStream(path.toFile())) {
            BootLog reduced = toServe(BootLog.read(in.readNBytes(BootLog.MAX_BYTES + 1)));
            // It may have grown past the limit.
            return Optional.of(BootLog.read(reduced.bytes()).toEntry());
        } catch (IOException e) {
            log.warn(
                    "Cannot read the boot log {}. {} Let this user read it, or set sporf.boot.log (on a time server,"
                            + " --boot-log) to none.",
                    e.getMessage(),
                    ONLY_PINS);
        } catch (MalformedException e) {
            log.warn("The boot log {} is not served: {}. {}", path, e.getMessage(), ONLY_PINS);
        }
        return Optional.empty();
    }
}
