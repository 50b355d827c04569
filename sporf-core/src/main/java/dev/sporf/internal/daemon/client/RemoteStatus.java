package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Readiness;
import dev.sporf.internal.daemon.link.Statuses;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.key.PoolStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Asks the daemon how it is doing, each time. */
public final class RemoteStatus {
    private final DaemonClient daemon;
    private final RemoteSigner signer;
    private final String store;

    // The daemon's counts as they last were, since a counter that falls to zero in an outage would count twice.
    private volatile long epochs;
    private volatile long madeInLine;

    public RemoteStatus(DaemonClient daemon, RemoteSigner signer, String store) {
        this.daemon = daemon;
        this.signer = signer;
        this.store = store;
    }

    public LoopStatus read() {
        Attachment attached = daemon.attached();
        if (attached == null) {
            return unreachable(daemon.outage());
        }
        try {
            Duration timeout = daemon.address().timeout();
            return ofThisApplication(
                    attached.proofs().call(Op.STATUS, Frame.EMPTY, timeout).read(Statuses::read));
        } catch (IOException e) {
            return unreachable(daemon.describe(e));
        }
    }

    private LoopStatus ofThisApplication(LoopStatus status) {
        LoopStatus.Keys keys = status.keys();
        epochs = status.quoting().epochs();
        madeInLine = keys.pool().madeInLine();
        return new LoopStatus(
                daemon.readiness() == Readiness.STOPPING ? Optional.of("The daemon is stopping") : Optional.empty(),
                status.quoting(),
                status.time(),
                new LoopStatus.Keys(keys.engine(), keys.beingMade(), inDaemon(keys.pool()), signer.signatures()),
                status.store(),
                status.delay(),
                status.warnings());
    }

    private PoolStatus inDaemon(PoolStatus pool) {
        String protection = "process, as the user " + daemon.address().user() + "; there: " + pool.protection();
        return new PoolStatus(pool.available(), pool.capacity(), pool.madeInLine(), pool.trouble(), protection);
    }

    private LoopStatus unreachable(String outage) {
        return new LoopStatus(
                Optional.of(outage),
                new LoopStatus.Quoting("none", false, epochs, Optional.empty(), Optional.of(outage)),
                new LoopStatus.Time("none", List.of(), Optional.empty()),
                new LoopStatus.Keys("none", false, new PoolStatus(0, 0, madeInLine), signer.signatures()),
                new LoopStatus.Store(store, Optional.empty(), 0, 0),
                "",
                List.of());
    }
}
