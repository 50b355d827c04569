package dev.sporf.internal.epoch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A host that shows the signs of a restore when a test says so. Its clocks run, as the test TPM's does. */
final class TestSigns implements AutoCloseable {
    final AtomicLong wallStepMillis = new AtomicLong();

    /** What both of its clocks have missed. */
    final AtomicLong missedMillis = new AtomicLong();

    final Path vmclock = Files.createTempFile("vmclock", "");
    final Path bootId = Files.createTempFile("boot_id", "");
    final RestoreSigns host = new RestoreSigns(
            () -> TimeUnit.NANOSECONDS.toMillis(nanoTime()) + wallStepMillis.get(), this::nanoTime, vmclock, bootId);

    /** Runs when its clocks are read, as between a signature and its leaf. */
    volatile Runnable onLook = () -> {};

    TestSigns() throws IOException {}

    /** A counter of zero stands for a hypervisor that has none. */
    void setVmclock(long disruptionMarker, long generationCounter) throws IOException {
        ByteBuffer page = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
        page.putLong(16, disruptionMarker)
                .putLong(24, generationCounter == 0 ? 0 : 0x100)
                .putLong(104, generationCounter);
        Files.write(vmclock, page.array());
    }

    private long nanoTime() {
        onLook.run();
        return System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(missedMillis.get());
    }

    @Override
    public void close() {
        try {
            Files.deleteIfExists(vmclock);
            Files.deleteIfExists(bootId);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
