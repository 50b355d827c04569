package dev.sporf.internal.machine.measurement;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a process says about its own code. Append-only, and safe for any number of threads. */
public final class ApplicationLog {
    private final ServedLog served = new ServedLog();
    private final Set<LogEntry> entries = new HashSet<>();
    private final CodeInventory inventory = new CodeInventory();
    private @Nullable AttachedAgents agents;
    private int inventoryLogged;
    private volatile Snapshot snapshot = new Snapshot(0, Hash.ZERO);

    /** The first {@code count} entries replay to {@code head}. */
    public record Snapshot(int count, Hash head) {}

    /** An empty log. */
    public ApplicationLog() {}

    /** Measures what this JVM was started with, and what the calling thread's class loader adds. */
    public static ApplicationLog ofThisProcess() throws IOException {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return ofThisProcess(context == null ? ClassLoader.getSystemClassLoader() : context);
    }

    /**
     * Measures what this JVM was started with, and what a class loader and its parents add.
     *
     * @throws IOException if some of that cannot be read
     */
    public static ApplicationLog ofThisProcess(ClassLoader loader) throws IOException {
        ApplicationLog log = new ApplicationLog();
        ProcessCode.addTo(log.inventory, loader);
        log.agents = new AttachedAgents();
        log.agents.addNewTo(log.inventory);
        log.appendInventory();
        return log;
    }

    /** Logs a file or a whole directory, now and whenever it changes. Call it before any of that code runs. */
    public synchronized void measure(String name, Path code) throws IOException {
        inventory.addPlugIn(name, code);
        appendInventory();
    }

    /**
     * Logs code that is in memory. Call it before the code runs.
     *
     * @throws UncheckedIOException if the log is full, or it is settings with a password; the code must then not run
     */
    public void measure(String name, byte[] code) {
        try {
            SettingsFiles.checkAlone(name, code);
            append(LogEntry.of(name, Sha256.of(code)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Logs what has changed or appeared in the places that were measured, and so covers all that was loaded from them.
     *
     * @throws IOException if that cannot be logged; nothing must then be quoted
     */
    public synchronized Snapshot catchUp() throws IOException {
        if (agents != null) {
            agents.addNewTo(inventory);
        }
        inventory.addChanges();
        appendInventory();
        return snapshot;
    }

    /** Gives up the thread and the descriptors that watch the file system, until the next {@link #catchUp}. */
    public synchronized void rest() throws IOException {
        inventory.rest();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public ServedLog served() {
        return served;
    }

    private void appendInventory() throws IOException {
        for (LogEntry entry : inventory.entriesFrom(inventoryLogged)) {
            append(entry);
            inventoryLogged++;
        }
    }

    private synchronized void append(LogEntry entry) throws IOException {
        if (entries.contains(entry)) {
            return;
        }
        // Served first, so that no snapshot counts an entry that cannot be fetched yet.
        served.append(entry.bytes());
        entries.add(entry);
        snapshot = new Snapshot(served.count(), entry.extend(snapshot.head()));
    }
}
