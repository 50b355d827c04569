package dev.sporf.timeserver;

import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.machine.time.TimeAuthority;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running time server. Tests can start one in their own process. */
public final class TimeServer implements AutoCloseable {
    private final TimeHost machine;
    private final Listener listener;
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "sporf-time-quotes"));

    private TimeServer(TimeHost machine, Listener listener) {
        this.machine = machine;
        this.listener = listener;
    }

    /**
     * Starts a server on the loopback interface. It has a time to give when this returns.
     *
     * @param port 0 for a free one
     * @param device a TPM, as for {@code --tpm}; null for the software root
     * @param stateDir where the software root's keys are, or the secret behind a TPM's
     */
    public static TimeServer start(int port, @Nullable String device, Path stateDir) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return start(
                address,
                TimeHost.open(RootOfTrust.open(device, stateDir), null, null, stateDir, false),
                GuardSettings.of(GuardSettings.Mode.AUTO));
    }

    /** Takes over the machine, and closes it also when this fails. */
    static TimeServer start(InetSocketAddress address, TimeHost machine, GuardSettings puzzles) throws IOException {
        try {
            Batcher batcher = new Batcher(machine.authority(), Batcher.MAX_NONCES);
            Listener listener = Listener.open(
                    address,
                    new TimeResources(batcher, machine.enrolment(), new Guard(puzzles)),
                    Listener.Limits.DEFAULT);
            TimeServer server = new TimeServer(machine, listener);
            long period = TimeAuthority.PERIOD.toMillis();
            Future<?> unused = server.clock.scheduleAtFixedRate(batcher::quote, period, period, TimeUnit.MILLISECONDS);
            return server;
        } catch (IOException | RuntimeException e) {
            machine.close();
            throw e;
        }
    }

    /** The value for {@code sporf.time.url}. */
    public URI url() {
        return listener.url();
    }

    void awaitClose() throws InterruptedException {
        listener.awaitClose();
    }

    /** Stops listening and quoting, and frees the port. */
    @Override
    public void close() {
        clock.shutdownNow();
        listener.close();
        machine.close();
    }
}
