package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the kernel's IMA list as it grows, and finds the part that a quote covers. Safe for any number of threads. */
public final class ImaLog implements Closeable {
    private static final Logger log = LoggerFactory.getLogger(ImaLog.class);

    private static final Path KERNEL_LIST = Path.of("/sys/kernel/security/ima/binary_runtime_measurements");
    private static final String OR_DO_WITHOUT = ", or set sporf.ima.log=none to attest without it.";

    /** The kernel lists an entry before it extends the PCR, but a copy of its list may be a little behind. */
    private static final Duration MAX_LAG = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(10);

    /** Opens the list at its first byte. */
    interface Opener {
        InputStream open() throws IOException;
    }

    private interface Search {
        Optional<Hash> run() throws IOException;
    }

    private final Path path;
    private final Opener opener;
    private final ListedSettings settings;
    private ImaReading reading;

    ImaLog(Path path, Opener opener, Path stateDir) throws IOException {
        this.path = path;
        this.opener = opener;
        this.settings = new ListedSettings(stateDir);
        this.reading = readFromTheStart(path, opener, settings);
    }

    /**
     * Opens the list that {@code sporf.ima.log} names, and reads what it holds so far.
     *
     * @param setting a path, {@code none}, or null for the default
     * @param deviceFile whether the TPM is the kernel's own, whose list is then the default
     * @param stateDir where to remember that the list holds the digest of a password
     * @return null if there is no list to attest
     * @throws ImaUnreadableException if there should be one, and it cannot be used
     * @throws ExposedPasswordException if it must not be published
     */
    public static @Nullable ImaLog open(@Nullable String setting, boolean deviceFile, Path stateDir)
            throws IOException {
        return open(setting, deviceFile, stateDir, KERNEL_LIST);
    }

    static @Nullable ImaLog open(@Nullable String setting, boolean deviceFile, Path stateDir, Path kernelList)
            throws IOException {
        if (setting != null && !setting.isBlank()) {
            return setting.strip().equalsIgnoreCase("none") ? null : follow(Path.of(setting), stateDir);
        }
        if (!deviceFile) {
            return null;
        }
        if (Files.notExists(kernelList)) {
            log.warn(
                    "{} does not exist, so attestations say nothing of what this host runs. Enable IMA and mount"
                            + " securityfs (in a container too), or set sporf.ima.log=none.",
                    kernelList);
            return null;
        }
        return follow(kernelList, stateDir);
    }

    /** The entries for PCR 10 that have been read so far. It may be another log after {@link #startOver}. */
    public synchronized ServedLog served() {
        return reading.served();
    }

    /**
     * Reads the list afresh, since an offset means nothing once the TPM has been reset. If the list has only grown,
     * the same log goes on. Otherwise a new one begins, and the old stays as it is for the runs that refer to it.
     */
    public synchronized void startOver() throws IOException {
        ImaReading fresh = readFromTheStart(path, opener, settings);
        try (ImaReading earlier = reading) {
            reading = fresh;
            reading.continueIfPossible(earlier.served());
        }
    }

    /** The head that a quote holds, if the list has come to it. */
    public synchronized Optional<Hash> findHead(Predicate<Hash> isQuoted) throws IOException {
        return search(path, () -> reading.find(isQuoted));
    }

    /**
     * As {@link #findHead}, but it waits for a list that lags.
     *
     * @throws ImaMismatchException if no prefix of the list replays to that head
     */
    public synchronized Hash requireHead(Predicate<Hash> isQuoted) throws IOException {
        long deadline = System.nanoTime() + MAX_LAG.toNanos();
        Optional<Hash> head = findHead(isQuoted);
        while (head.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL.toNanos());
            head = search(path, () -> reading.readUntil(isQuoted));
        }
        return head.orElseThrow(() -> new ImaMismatchException(mismatch("no prefix of its "
                + reading.served().count()
                + " entries replays to PCR 10. After kexec or hibernation, reboot through the"
                + " firmware. Otherwise the list is of another TPM, something else has extended the PCR, or the"
                + " kernel is too old to extend the SHA-256 bank with SHA-256. Put that right")));
    }

    /**
     * How many entries replay to the quoted PCR 10. The list may hold later ones too.
     *
     * @throws ImaMismatchException if no prefix of the list does
     * @throws IOException if the quote is not by the kernel's TPM, or the list cannot be read
     */
    public synchronized int countAt(Map<Integer, Hash> quotedPcrs) throws IOException {
        Hash quoted = quotedPcrs.get(LogEntry.IMA_PCR);
        if (quoted == null) {
            throw new IOException(mismatch("the quote does not hold PCR 10. Set sporf.tpm.device to the kernel's TPM"));
        }
        if (quoted.equals(Hash.ZERO)) {
            throw new IOException(mismatch("PCR 10 has never been extended. If dmesg says \"ima: No TPM chip found\","
                    + " the TPM's driver loaded after IMA began: boot a kernel that has it built in, not as a module."
                    + " Otherwise set sporf.tpm.device to the TPM that the kernel found at boot"));
        }
        Hash head = requireHead(quoted::equals);
        return reading.countAt(head).orElseThrow();
    }

    @Override
    public synchronized void close() throws IOException {
        reading.close();
    }

    private static ImaLog follow(Path path, Path stateDir) throws IOException {
        // Kept open, since the kernel renders the whole list again to seek. Not a channel, which an interrupt closes.
        return new ImaLog(path, () -> new FileInputStream(path.toFile()), stateDir);
    }

    private static ImaReading readFromTheStart(Path path, Opener opener, ListedSettings settings) throws IOException {
        ImaReading fresh;
        try {
            fresh = new ImaReading(opener.open(), settings);
        } catch (IOException e) {
            throw cannotOpen(path, e);
        }
        try {
            var unused = search(path, () -> fresh.readUntil(head -> false));
            settings.forgetRefusals();
            return fresh;
        } catch (IOException e) {
            fresh.close();
            throw e;
        }
    }

    private static ImaUnreadableException cannotOpen(Path path, IOException cause) {
        if (Files.notExists(path) || Files.isDirectory(path)) {
            String remedy = "Set sporf.ima.log to the binary list, usually " + KERNEL_LIST;
            return new ImaUnreadableException(path, "there is no such file", remedy + OR_DO_WITHOUT, cause);
        }
        String problem = "the user " + System.getProperty("user.name") + " may not open it";
        String remedy = "Have root grant this user's group access after each boot (chgrp GROUP " + path + ")";
        return new ImaUnreadableException(path, problem, remedy + OR_DO_WITHOUT, cause);
    }

    private static Optional<Hash> search(Path path, Search search) throws IOException {
        try {
            return search.run();
        } catch (MalformedException e) {
            String remedy = "Give Sporf the kernel's binary_runtime_measurements (not the ascii list), written with"
                    + " ima_template=ima-ng or ima-sig";
            throw new ImaUnreadableException(path, String.valueOf(e.getMessage()), remedy + OR_DO_WITHOUT, e);
        }
    }

    private String mismatch(String why) {
        return "The IMA list " + path + " does not match the TPM: " + why + OR_DO_WITHOUT;
    }
}
