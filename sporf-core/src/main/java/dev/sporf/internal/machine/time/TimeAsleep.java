package dev.sporf.internal.machine.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** How long Linux has been suspended: its uptime counts that time, and its monotonic clock does not. */
final class TimeAsleep {
    private final Path uptime;
    private final LongSupplier nanoTime;
    private @Nullable Long firstLead;
    private long seconds;

    TimeAsleep(Path uptime, LongSupplier nanoTime) {
        this.uptime = uptime;
        this.nanoTime = nanoTime;
    }

    /** Since the first call, and in whole seconds, which hides the time between the two readings. */
    long millis() {
        try {
            double up = Double.parseDouble(Files.readString(uptime).split(" ", 2)[0]);
            long lead = Math.round(up * 1000) - NANOSECONDS.toMillis(nanoTime.getAsLong());
            if (firstLead == null) {
                firstLead = lead;
            }
            seconds = (lead - firstLead) / 1000;
        } catch (IOException | NumberFormatException e) {
            // Without the file, a suspend is a jump like any other.
        }
        return 1000 * seconds;
    }
}
