package dev.sporf.internal.daemon.server;

import dev.sporf.internal.Threads;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Questions;
import dev.sporf.internal.daemon.link.StaticRequest;
import dev.sporf.internal.daemon.link.Statuses;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.epoch.resource.StoredProofs;
import dev.sporf.internal.fleet.Fleet;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves one connection's proofs, status and static tree. */
final class ProofHandler implements CallHandler {
    private final Services services;
    private final ClientSocket connection;
    private final Sharing sharing;
    private final @Nullable RelayedStore relay;
    private final Optional<Fleet> fleet;
    private final Proofs proofs;
    private final StaticHandler statics;
    private final Set<Pending> waiting = ConcurrentHashMap.newKeySet();
    private final ExecutorService writer = Threads.one("sporf-daemon-proofs");

    ProofHandler(Services services, ClientSocket connection, Sharing sharing, Optional<String> store) {
        this.services = services;
        this.connection = connection;
        this.sharing = sharing;
        this.relay = store.map(name -> new RelayedStore(name, connection)).orElse(null);
        this.fleet = Optional.ofNullable(relay).map(sharing::fleetFor);
        Proofs own = new StoredProofs(services.store(), services.signer(), services.enrolment());
        this.proofs = fleet.map(others -> others.before(own, services.store())).orElse(own);
        this.statics = new StaticHandler(services.signer(), services.store());
    }

    @Override
    public int maxPayload() {
        return relay == null ? Frame.MAX_SIGNING : Frame.MAX_PROOF;
    }

    @Override
    public byte[] welcome() {
        return Frame.EMPTY;
    }

    @Override
    public @Nullable Frame take(Frame frame) throws IOException {
        if (relay != null && frame.isAnswer()) {
            relay.answered(frame);
            return null;
        }
        return switch (frame.op()) {
            case ASK -> ask(frame, frame.read(Questions::read));
            case STATUS -> frame.reply(Statuses.of(status()));
            case STATIC_TREE -> {
                StaticRequest tree = frame.read(StaticRequest::read);
                yield later(frame, () -> statics.enter(frame, tree));
            }
            case SEAL_ALL -> later(frame, () -> frame.reply(services.sealAll().getAsBoolean()));
            case SHARE -> later(frame, () -> share(frame));
            default -> throw new MalformedException(frame.op() + " on a connection for proofs");
        };
    }

    @Override
    public boolean isDrained() {
        return true;
    }

    @Override
    public void close() {
        writer.shutdown();
        waiting.forEach(Pending::close);
        if (relay != null) {
            relay.close();
            sharing.leave(relay);
        }
    }

    private @Nullable Frame later(Frame frame, Supplier<Frame> work) {
        return connection.later(frame, work, () -> frame.refusal("it cannot wait for this now"));
    }

    /** An answer is made only when it can be written, so a client that does not read costs no memory for it. */
    private @Nullable Frame ask(Frame frame, Question question) throws IOException {
        Pending pending = proofs.ask(question);
        // Twice, since waiters for this node's proofs and for others' have their places apart.
        if (pending.ready().isDone() || waiting.size() > 2L * services.maxWaiting()) {
            return answer(frame, pending);
        }
        waiting.add(pending);
        Frame request = new Frame(frame.op(), frame.id(), Frame.EMPTY);
        var unused = pending.readyWithin(Pending.MAX_WAIT)
                .thenRunAsync(() -> connection.send(() -> answer(request, pending)), writer);
        return null;
    }

    private Frame answer(Frame request, Pending pending) throws IOException {
        try (pending) {
            return request.reply(Questions.ofAnswer(pending.answer().get()));
        } finally {
            waiting.remove(pending);
        }
    }

    private Frame share(Frame frame) {
        if (relay != null) {
            sharing.join(relay);
        }
        return frame.reply(Frame.EMPTY);
    }

    private LoopStatus status() {
        LoopStatus status = services.status().get();
        LoopStatus.Store own = status.store();
        return fleet.map(shared ->
                        new LoopStatus.Store(shared.storeName(), shared.trouble(), own.retainedLeaves(), own.waiting()))
                .map(status::with)
                .orElse(status);
    }
}
