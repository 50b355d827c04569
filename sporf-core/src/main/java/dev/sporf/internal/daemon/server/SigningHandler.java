package dev.sporf.internal.daemon.server;

import dev.sporf.internal.daemon.link.BlockRequest;
import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Payload;
import dev.sporf.internal.daemon.link.Readiness;
import dev.sporf.internal.daemon.link.ReserveRequest;
import dev.sporf.internal.daemon.link.SignRequest;
import dev.sporf.internal.daemon.link.Signatures;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Signs for one connection. What needs no wait is signed on the connection's own thread. */
final class SigningHandler implements CallHandler {
    private static final int MAX_RESERVATIONS = 8192;
    private static final Duration MAX_PATIENCE = Duration.ofSeconds(5);

    private final Services services;
    private final LocalSigner signer;
    private final ClientSocket connection;
    private final BooleanSupplier stopping;
    private final Map<Integer, Reservation> reservations = new HashMap<>();

    private boolean closed;
    private volatile boolean drained;

    SigningHandler(Services services, ClientSocket connection, BooleanSupplier stopping) {
        this.services = services;
        this.signer = services.signer();
        this.connection = connection;
        this.stopping = stopping;
    }

    @Override
    public int maxPayload() {
        return Frame.MAX_SIGNING;
    }

    @Override
    public byte[] welcome() {
        return new Payload().duration(services.maxKeyWait()).toArray();
    }

    @Override
    public @Nullable Frame take(Frame frame) {
        return switch (frame.op()) {
            case SIGN -> sign(frame, frame.read(SignRequest::read));
            case SIGN_BLOCK -> signBlock(frame, frame.read(BlockRequest::read));
            case POLL -> poll(frame);
            case RESERVE -> reserve(frame, frame.read(ReserveRequest::read));
            case CANCEL -> {
                cancel(frame.id());
                yield null;
            }
            default -> throw new MalformedException(frame.op() + " on a connection for signing");
        };
    }

    @Override
    public boolean isDrained() {
        return drained;
    }

    @Override
    public synchronized void close() {
        closed = true;
        reservations.values().forEach(Reservation::cancel);
        reservations.clear();
    }

    private @Nullable Frame sign(Frame frame, SignRequest request) {
        // The paper's schemes are slow enough to want every core, and their stock has a queue of its own.
        if (!services.isStocked()) {
            SignedResponse signed = sign(request, Duration.ZERO);
            if (signed != null || request.patience().isZero()) {
                return frame.reply(Signatures.ofResponse(signed));
            }
        }
        Duration patience = request.patience().compareTo(MAX_PATIENCE) < 0 ? request.patience() : MAX_PATIENCE;
        return connection.later(
                frame,
                () -> frame.reply(Signatures.ofResponse(sign(request, patience))),
                // A controller has run, so its response is not turned away merely because others wait.
                () -> frame.reply(Signatures.ofResponse(sign(request, Duration.ZERO))));
    }

    private @Nullable SignedResponse sign(SignRequest request, Duration patience) {
        Reservation reserved = request.reservation().map(this::reservation).orElse(Reservation.NONE);
        return signer.sign(request.lines(), request.components(), request.tag(), reserved, patience);
    }

    private @Nullable Frame signBlock(Frame frame, BlockRequest request) {
        Supplier<Frame> signing = () ->
                frame.reply(Signatures.ofBlock(signer.signEvent(request.run(), request.base(), request.demanded())));
        return services.isStocked()
                ? connection.later(frame, signing, () -> frame.reply(Signatures.ofBlock(null)))
                : signing.get();
    }

    private Frame poll(Frame frame) {
        drained = frame.read(Cursor::flag);
        Readiness readiness = signer.isFresh() ? Readiness.FRESH : Readiness.STALE;
        String name = (stopping.getAsBoolean() ? Readiness.STOPPING : readiness).name();
        return frame.reply(new Payload().text(name).toArray());
    }

    private @Nullable Frame reserve(Frame frame, ReserveRequest request) {
        Supplier<Frame> reserving = () -> {
            Reservation reserved = signer.reserve(() -> request.lease().orElse(null), request.mayWait());
            return frame.reply(reserved != null && keep(frame.id(), reserved));
        };
        return connection.later(frame, reserving, () -> frame.reply(false));
    }

    private synchronized boolean keep(int id, Reservation reserved) {
        if (closed || reservations.size() >= MAX_RESERVATIONS || reservations.putIfAbsent(id, reserved) != null) {
            reserved.cancel();
            return false;
        }
        return true;
    }

    private synchronized Reservation reservation(int id) {
        return reservations.getOrDefault(id, Reservation.NONE);
    }

    private synchronized void cancel(int id) {
        reservation(id).cancel();
        reservations.remove(id);
    }
}
