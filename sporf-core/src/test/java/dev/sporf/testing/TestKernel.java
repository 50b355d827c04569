package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Does what IMA does, to a file and an swtpm: it lists each entry, and then extends PCR 10. */
public final class TestKernel implements AutoCloseable {
    /** Every boot's first entry. */
    public static final LogEntry BOOT_AGGREGATE = entry("boot_aggregate");

    /** Sporf does not quote it. */
    private static final int DEBUG_PCR = 16;

    private final Swtpm tpm;
    private final TpmRelay relay;
    private final Path list;
    private final AtomicInteger files = new AtomicInteger();
    private final ByteArrayOutputStream unlisted = new ByteArrayOutputStream();
    private boolean lagging;

    private TestKernel(Swtpm tpm, Path list) throws IOException {
        this.tpm = tpm;
        this.relay = tpm.relay();
        this.list = list;
    }

    public static TestKernel boot(Path directory) throws IOException {
        TestKernel kernel = new TestKernel(Swtpm.start(directory.resolve("tpm")), directory.resolve("ima"));
        kernel.measure(List.of(BOOT_AGGREGATE));
        return kernel;
    }

    /** An entry for a file that holds its own name. */
    public static LogEntry entry(String name) {
        return LogEntry.of(name, Sha256.of(name.getBytes(UTF_8)));
    }

    /** The value for {@code sporf.tpm.device}. */
    public String device() {
        return relay.device();
    }

    /** The value for {@code sporf.ima.log}. */
    public Path list() {
        return list;
    }

    public void measure(List<LogEntry> entries) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(tpm.device()).getPort())) {
            measure(entries, socket);
        }
    }

    /** Measures these between each quote and the arrival of its answer. */
    public void measureDuringQuotes(Supplier<List<LogEntry>> entries) {
        relay.afterEachQuote(socket -> measure(entries.get(), socket));
    }

    /** Makes this a discrete chip, at 700 ms a quote, on a host that measures new files between any two commands. */
    public void beSlowAndBusy() {
        relay.delayQuotes(Duration.ofMillis(700));
        beBusy();
    }

    /** Measures a new file under {@code /srv} between any two commands. */
    public void beBusy() {
        relay.betweenCommands(socket -> measure(List.of(entry("/srv/busy-" + files.incrementAndGet())), socket));
    }

    /** From now on an entry extends the PCR at once, but reaches the list only at {@link #catchUp}. */
    public synchronized void lag() {
        lagging = true;
    }

    public synchronized void catchUp() throws IOException {
        Files.write(list, unlisted.toByteArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        unlisted.reset();
        lagging = false;
    }

    /** The way to the TPM that {@link #device} names. */
    public TpmRelay relay() {
        return relay;
    }

    public void extend(int pcr, Hash digest) throws IOException {
        tpm.extend(pcr, digest);
    }

    /** Resets the TPM, and begins a new list with these entries after the first. */
    public void reboot(List<LogEntry> entries) throws IOException {
        tpm.stop();
        Files.delete(list);
        tpm.restart();
        measure(Stream.concat(Stream.of(BOOT_AGGREGATE), entries.stream()).toList());
    }

    /** Resets the TPM and keeps the list, as a host does that wakes from hibernation. */
    public void hibernate() throws IOException {
        tpm.restart();
        extendWithoutListing();
    }

    /** Begins a new list and keeps the PCR, as a kexec does that does not hand the list on. */
    public void kexec() throws IOException {
        Files.delete(list);
        measure(List.of(BOOT_AGGREGATE));
    }

    public void extendWithoutListing() throws IOException {
        tpm.extend(LogEntry.IMA_PCR, Hash.ZERO);
    }

    @Override
    public void close() {
        tpm.close();
    }

    private void measure(List<LogEntry> entries, Socket socket) throws IOException {
        // swtpm serves one connection at a time, so once it answers, no other entry can come between list and PCR.
        Swtpm.extend(socket, DEBUG_PCR, Hash.ZERO);
        synchronized (this) {
            entries.forEach(entry -> unlisted.writeBytes(entry.bytes()));
            if (!lagging) {
                catchUp();
            }
        }
        for (LogEntry entry : entries) {
            Swtpm.extend(socket, LogEntry.IMA_PCR, entry.measurement());
        }
    }
}
