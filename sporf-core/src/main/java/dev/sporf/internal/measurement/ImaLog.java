package dev.sporf.internal.measurement;

import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.MalformedException;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the kernel's IMA list as it grows, and finds the part that a quote covers. Safe for any number of threads. */
public final class ImaLog implements Closeable {
    private static final Logger log = LoggerFactory.getLogger(ImaLog.class);

    private static final Path KERNEL_LIST = Path.of("/sys/kernel/security/ima/binary_runtime_measurements");
    private static final String OR_DO_WITHOUT = ", or set sporf.ima.log=none to attest without it.";
    private static final int CHUNK_BYTES = 64 << 10;

    /** How many entries a quote may lag behind what another thread has already read. */
    private static final int REMEMBERED_HEADS = 65_536;

    private final Path path;
    private final InputStream list;
    private final ServedLog served = new ServedLog();
    private final Deque<Hash> headsNewestFirst = new ArrayDeque<>();
    private byte[] pending = new byte[0];

    private ImaLog(Path path) throws IOException {
        this.path = path;
        // Kept open, since the kernel renders the whole list again to seek. Not a channel, which an interrupt closes.
        this.list = new FileInputStream(path.toFile());
    }

    /**
     * Opens the list that {@code sporf.ima.log} names, and reads what it holds so far.
     *
     * @param setting a path, {@code none}, or null for the default
     * @param deviceFile whether the TPM is the kernel's own, whose list is then the default
     * @return null if there is no list to attest
     * @throws ImaUnreadableException if there should be one, and it cannot be used
     */
    public static @Nullable ImaLog open(@Nullable String setting, boolean deviceFile) throws IOException {
        return open(setting, deviceFile, KERNEL_LIST);
    }

    static @Nullable ImaLog open(@Nullable String setting, boolean deviceFile, Path kernelList) throws IOException {
        if (setting != null && !setting.isBlank()) {
            return setting.strip().equalsIgnoreCase("none") ? null : follow(Path.of(setting));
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
        return follow(kernelList);
    }

    /** The entries for PCR 10 that have been read so far. */
    public ServedLog served() {
        return served;
    }

    /**
     * How many entries replay to the quoted PCR 10. The kernel lists an entry before it extends the PCR, so once the
     * quote is made they are all there, perhaps with later ones.
     *
     * @throws IOException if no prefix of the list does
     */
    public synchronized int countAt(Map<Integer, Hash> quotedPcrs) throws IOException {
        Hash quoted = quotedPcrs.get(LogEntry.IMA_PCR);
        if (quoted == null) {
            throw mismatch("the quote does not hold PCR 10. Set sporf.tpm.device to the kernel's TPM");
        }
        readNewEntries();
        int count = served.count();
        for (Hash head : headsNewestFirst) {
            if (head.equals(quoted)) {
                return count;
            }
            count--;
        }
        if (quoted.equals(Hash.ZERO)) {
            throw mismatch(
                    "PCR 10 has never been extended. Set sporf.tpm.device to the TPM that the kernel found at boot");
        }
        throw mismatch("no prefix of its " + served.count() + " entries replays to PCR 10, " + quoted
                + ". The list may be from another boot or another TPM, something else may have extended the PCR,"
                + " or the kernel may be too old to extend the SHA-256 bank with SHA-256. Put that right");
    }

    @Override
    public void close() throws IOException {
        list.close();
    }

    private static ImaLog follow(Path path) throws IOException {
        ImaLog ima;
        try {
            ima = new ImaLog(path);
        } catch (IOException e) {
            throw cannotOpen(path, e);
        }
        try {
            ima.readNewEntries();
            return ima;
        } catch (IOException e) {
            ima.close();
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

    private synchronized void readNewEntries() throws IOException {
        try {
            do {
                takeWholeEntries();
            } while (readChunk());
        } catch (MalformedException e) {
            String remedy = "Give Sporf the kernel's binary_runtime_measurements (not the ascii list), written with"
                    + " ima_template=ima-ng or ima-sig";
            throw new ImaUnreadableException(path, String.valueOf(e.getMessage()), remedy + OR_DO_WITHOUT, e);
        }
    }

    private boolean readChunk() throws IOException {
        byte[] joined = Arrays.copyOf(pending, pending.length + CHUNK_BYTES);
        int read = list.read(joined, pending.length, CHUNK_BYTES);
        if (read > 0) {
            pending = Arrays.copyOf(joined, pending.length + read);
        }
        return read > 0;
    }

    private void takeWholeEntries() throws IOException {
        LogReader reader = new LogReader(pending);
        int taken = 0;
        try {
            while (reader.hasWholeEntry()) {
                take(reader.next());
                taken = reader.position();
            }
        } finally {
            pending = Arrays.copyOfRange(pending, taken, pending.length);
        }
    }

    private void take(LogEntry entry) throws IOException {
        if (entry.pcr() != LogEntry.IMA_PCR) {
            return;
        }
        served.append(entry.bytes());
        headsNewestFirst.addFirst(entry.extend(Objects.requireNonNullElse(headsNewestFirst.peekFirst(), Hash.ZERO)));
        if (headsNewestFirst.size() > REMEMBERED_HEADS) {
            headsNewestFirst.removeLast();
        }
    }

    private IOException mismatch(String why) {
        return new IOException("The IMA list " + path + " does not match the TPM: " + why + OR_DO_WITHOUT);
    }
}
