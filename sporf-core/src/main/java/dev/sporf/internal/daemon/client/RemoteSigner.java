package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.BlockRequest;
import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Readiness;
import dev.sporf.internal.daemon.link.ReserveRequest;
import dev.sporf.internal.daemon.link.SignRequest;
import dev.sporf.internal.daemon.link.Signatures;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedEvent;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.RunId;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the daemon sign. */
public final class RemoteSigner implements Signer {
    private static final Logger log = LoggerFactory.getLogger(RemoteSigner.class);

    private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

    /** A key that the daemon keeps for as long as this connection lasts. */
    private record Kept(Attachment attachment, int id) implements Reservation {
        @Override
        public void cancel() {
            attachment.signing().tell(Op.CANCEL, id);
        }
    }

    private final DaemonClient daemon;
    private final boolean stocked;
    private final LongAdder signatures = new LongAdder();
    private volatile boolean stopped;

    /** Under a {@code stocked} scheme, which is one of the paper's, a request needs a key kept for it. */
    public RemoteSigner(DaemonClient daemon, boolean stocked) {
        this.daemon = daemon;
        this.stocked = stocked;
    }

    /** Those of this application alone. */
    public long signatures() {
        return signatures.sum();
    }

    /** Passes on no signature that comes from now on: the daemon goes on, but this process may not serve its seal. */
    public void stop() {
        stopped = true;
    }

    public void resume() {
        stopped = false;
    }

    @Override
    public boolean isFresh() {
        return daemon.attached() != null && daemon.readiness() == Readiness.FRESH;
    }

    @Override
    public String staleness() {
        return daemon.attached() != null && daemon.readiness() == Readiness.STALE
                ? LocalSigner.STALENESS
                : "The daemon that signs for this server is not running, or does not answer.";
    }

    @Override
    public @Nullable Reservation reserve(Supplier<@Nullable String> lease, boolean mayWait) {
        if (!stocked) {
            return Reservation.NONE;
        }
        Attachment attached = daemon.attached();
        ReserveRequest request = new ReserveRequest(Optional.ofNullable(lease.get()), mayWait);
        Frame reply = attached == null ? null : call(attached, Op.RESERVE, request.toBytes(), Duration.ZERO);
        return attached != null && reply != null && reply.read(Cursor::flag) ? new Kept(attached, reply.id()) : null;
    }

    /** Within its patience, a response outlasts a restart of the daemon. */
    @Override
    public @Nullable SignedResponse sign(
            String lines, String components, Tag tag, Reservation reserved, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        Duration left = patience;
        do {
            Attachment attached = daemon.attached();
            if (attached != null) {
                byte[] request = new SignRequest(lines, components, tag, idOf(reserved, attached), left).toBytes();
                if (request.length > Frame.MAX_SIGNING) {
                    log.error(
                            "The daemon signs no response whose covered fields take over {} bytes", Frame.MAX_SIGNING);
                    return null;
                }
                Frame reply = call(attached, Op.SIGN, request, left);
                if (reply != null) {
                    return counted(reply.read(Signatures::readResponse));
                }
            }
            LockSupport.parkNanos(Math.min(LOOK_AGAIN.toNanos(), deadline - System.nanoTime()));
            left = Duration.ofNanos(deadline - System.nanoTime());
        } while (!left.isNegative()
                && daemon.isRunning()
                && !Thread.currentThread().isInterrupted());
        return null;
    }

    @Override
    public @Nullable SignedEvent signEvent(RunId run, BlockBase base, boolean demanded) {
        Attachment attached = daemon.attached();
        byte[] request = new BlockRequest(run, base, demanded).toBytes();
        Frame reply = attached == null ? null : call(attached, Op.SIGN_BLOCK, request, Duration.ZERO);
        return reply == null ? null : counted(reply.read(Signatures::readBlock));
    }

    /** Returns null if the connection has ended. A stall ends it sooner than this limit, since a poll fails first. */
    private @Nullable Frame call(Attachment attached, Op op, byte[] request, Duration patience) {
        Duration limit = daemon.address().timeout().plus(patience);
        try {
            return attached.signing().call(op, request, stocked ? limit.plus(attached.maxKeyWait()) : limit);
        } catch (IOException e) {
            log.debug("The daemon did not answer", e);
            return null;
        }
    }

    private static Optional<Integer> idOf(Reservation reserved, Attachment attached) {
        return reserved instanceof Kept kept && kept.attachment().equals(attached)
                ? Optional.of(kept.id())
                : Optional.empty();
    }

    private <T> @Nullable T counted(Optional<T> signed) {
        if (signed.isPresent()) {
            signatures.increment();
        }
        // Counted before the check, so that whoever stops it and then counts misses none.
        return stopped ? null : signed.orElse(null);
    }
}
