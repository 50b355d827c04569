package dev.sporf.internal.epoch;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an unprivileged process can read that a restored snapshot does not bring back as it was.
 *
 * @param vmclock the hypervisor's page, or null if this process cannot read one
 * @param bootId null likewise
 */
record RestoreSigns(
        LongSupplier wallMillis,
        LongSupplier nanoTime,
        @Nullable Path vmclock,
        @Nullable Path bootId) {
    // The layout of struct vmclock_abi, in linux/vmclock-abi.h.
    private static final int DISRUPTION_MARKER = 16;
    private static final int FLAGS = 24;
    private static final int GENERATION_COUNTER = 104;
    private static final long HAS_GENERATION_COUNTER = 1 << 8;

    static RestoreSigns real() {
        return new RestoreSigns(
                System::currentTimeMillis,
                System::nanoTime,
                ifReadable("/dev/vmclock0"),
                ifReadable("/proc/sys/kernel/random/boot_id"));
    }

    /** Changes before a restored VM runs again. Where the hypervisor has no counter, a migration changes it too. */
    long generation() throws IOException {
        if (vmclock == null) {
            return 0;
        }
        ByteBuffer page = ByteBuffer.allocate(GENERATION_COUNTER + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        // The device cannot seek, and an interrupt would close a channel that the signers shared.
        try (InputStream in = new FileInputStream(vmclock.toFile())) {
            in.readNBytes(page.array(), 0, page.capacity());
        }
        return page.getLong(
                (page.getLong(FLAGS) & HAS_GENERATION_COUNTER) == 0 ? DISRUPTION_MARKER : GENERATION_COUNTER);
    }

    /** Changes when a process is restored under another kernel. */
    String boot() throws IOException {
        return bootId == null ? "" : Files.readString(bootId);
    }

    private static @Nullable Path ifReadable(String name) {
        try (InputStream in = new FileInputStream(name)) {
            return in.read() < 0 ? null : Path.of(name);
        } catch (IOException e) {
            return null;
        }
    }
}
