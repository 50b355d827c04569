package dev.sporf.internal.daemon.server;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.StaticRequest;
import dev.sporf.internal.epoch.LocalSigner;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.epoch.store.ProofStore;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.statics.StaticLeaf;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Enters one connection's static trees, one at a time. The files and their paths stay in the application. */
final class StaticHandler {
    private final LocalSigner signer;
    private final ProofStore store;
    private final Semaphore turn = new Semaphore(1);

    StaticHandler(LocalSigner signer, ProofStore store) {
        this.signer = signer;
        this.store = store;
    }

    /** Waits for the epoch that holds the tree. */
    Frame enter(Frame frame, StaticRequest tree) {
        if (!turn.tryAcquire()) {
            return frame.refusal("another static tree waits for its epoch");
        }
        try {
            LocalSigner.FreshEpoch epoch = signer.freshEpoch().orElse(null);
            if (epoch == null) {
                return frame.refusal("no quote is fresh");
            }
            long scannedAt =
                    epoch.time().unixMillisAt(System.nanoTime()) - tree.age().toMillis();
            StaticLeaf leaf = StaticLeaf.enter(epoch.proofs(), epoch.time(), tree.size(), tree.root(), scannedAt);
            Seal seal = seal(leaf);
            // Verifiers take no leaf that is later than its epoch.
            return leaf.currentAt() > seal.epoch().time().unixMillis()
                    ? frame.refusal("the attested time stepped back")
                    : frame.reply(new StaticRequest.Reply(leaf.currentAt(), seal).toBytes());
        } catch (NoProofException e) {
            return frame.refusal(String.valueOf(e.getMessage()));
        } finally {
            turn.release();
        }
    }

    private Seal seal(StaticLeaf leaf) throws NoProofException {
        List<Long> leaves = List.of(leaf.index());
        try {
            signer.wakeLoop();
            store.awaitSeal(leaf.run().id(), leaves)
                    .completeOnTimeout(false, Pending.MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            return store.seal(leaf.run().id(), leaves);
        } finally {
            leaf.release();
        }
    }
}
