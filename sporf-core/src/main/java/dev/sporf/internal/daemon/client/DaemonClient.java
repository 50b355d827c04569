package dev.sporf.internal.daemon.client;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Payload;
import dev.sporf.internal.daemon.link.Readiness;
import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an application attached to the daemon. Its thread polls the daemon, gives it up when it stalls, and reconnects. */
public final class DaemonClient {
    private static final Logger log = LoggerFactory.getLogger(DaemonClient.class);

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofMillis(250);

    /** The daemon waits up to three seconds for the shared store. */
    private static final Duration SHARING = Duration.ofSeconds(4);

    private static final String NOT_RUNNING = "Sporf is not running";

    private final DaemonAddress address;
    private final String scheme;
    private final @Nullable SharedStore store;
    private final RemoteStatics statics;

    private volatile @Nullable Attachment attachment;
    private volatile Readiness readiness = Readiness.STALE;
    private volatile String outage = NOT_RUNNING;
    private volatile boolean running;
    private volatile IntSupplier requestsUnderWay = () -> 0;
    private @Nullable Thread thread;

    public DaemonClient(DaemonAddress address, String scheme, @Nullable SharedStore store, StaticContent content) {
        this.address = address;
        this.scheme = scheme;
        this.store = store;
        this.statics = new RemoteStatics(content);
    }

    /**
     * Attaches if the daemon is there, and otherwise keeps trying.
     *
     * @param underWay counts the signed requests that a stopping daemon should wait for
     * @throws RefusedException if one of the two is set up wrongly, which waiting would not mend
     */
    public synchronized void start(IntSupplier underWay) throws RefusedException {
        requestsUnderWay = underWay;
        try {
            statics.awaitFirst(attach());
        } catch (RefusedException e) {
            throw new RefusedException(describe(e));
        } catch (IOException e) {
            report(e);
        }
        running = true;
        thread = Threads.start("sporf-daemon-client", this::run);
    }

    public synchronized void stop() {
        running = false;
        detach();
        Thread watcher = requireNonNull(thread);
        LockSupport.unpark(watcher);
        try {
            watcher.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits until the daemon has sealed every response so far, and shared the seals. Says whether it sealed them. */
    public boolean sealAll(Duration timeout) {
        Attachment attached = attached();
        try {
            boolean sealed = attached != null
                    && attached.proofs().call(Op.SEAL_ALL, Frame.EMPTY, timeout).read(Cursor::flag);
            if (attached != null) {
                share(attached);
            }
            return sealed;
        } catch (IOException e) {
            log.debug("The daemon did not seal the last responses", e);
            return false;
        }
    }

    /** Null while the daemon cannot be reached. */
    @Nullable
    Attachment attached() {
        Attachment current = attachment;
        return current == null || current.failure() != null ? null : current;
    }

    boolean isRunning() {
        return running;
    }

    Readiness readiness() {
        return readiness;
    }

    /** Why the daemon cannot be reached, or could not lately. */
    String outage() {
        Attachment current = attachment;
        IOException failure = current == null ? null : current.failure();
        return failure == null || !running ? outage : describe(failure);
    }

    DaemonAddress address() {
        return address;
    }

    private void run() {
        while (running) {
            try {
                Attachment current = attachment;
                watch(current == null ? attach() : current);
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                if (running) {
                    report(e);
                }
                detach();
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
        detach();
        outage = NOT_RUNNING;
    }

    private void watch(Attachment current) throws IOException {
        try {
            poll(current);
        } catch (IOException e) {
            throw Objects.requireNonNullElse(current.failure(), e); // The first failure is the cause.
        }
        if (readiness == Readiness.FRESH) {
            statics.offer(current);
        }
        LockSupport.parkNanos(POLL.toNanos());
    }

    private Attachment attach() throws IOException {
        Attachment opened = Attachment.open(address, scheme, store);
        try {
            share(opened); // So that other nodes know the run before it signs here.
            poll(opened);
        } catch (IOException | RuntimeException e) {
            opened.fail(new IOException(e));
            // The daemon has let this application in, so what fails now is an outage.
            throw new IOException(e.getMessage(), e);
        }
        attachment = opened;
        outage = NOT_RUNNING;
        log.info("Sporf signs through the daemon at {}, which runs as {}", address.socket(), address.user());
        return opened;
    }

    private void share(Attachment attached) throws IOException {
        if (store != null) {
            attached.proofs().call(Op.SHARE, Frame.EMPTY, SHARING.plus(address.timeout()));
        }
    }

    private void poll(Attachment current) throws IOException {
        // In this order, since the gate lets no request in once the stop has been seen.
        boolean drained =
                current.equals(attachment) && readiness == Readiness.STOPPING && requestsUnderWay.getAsInt() == 0;
        readiness = current.signing()
                .call(Op.POLL, new Payload().flag(drained).toArray(), address.timeout())
                .read(in -> in.constant(Readiness.class));
    }

    private void detach() {
        Attachment current = attachment;
        attachment = null;
        if (current != null) {
            current.fail(new IOException("the connection has been closed"));
        }
    }

    private void report(Throwable failure) {
        String cause = describe(failure);
        if (outage.equals(NOT_RUNNING) || (failure instanceof RefusedException && !cause.equals(outage))) {
            log.error("{}. Sporf signs nothing, and keeps trying", cause);
        }
        outage = cause;
    }

    String describe(Throwable failure) {
        return "The daemon at " + address.socket() + " (sporf.daemon.socket) cannot be used: "
                + Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
