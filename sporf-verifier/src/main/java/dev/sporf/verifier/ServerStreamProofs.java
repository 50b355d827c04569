package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.Arrived;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fetches a stream's proofs. Asking for one block's seal asks for its neighbours' too, in the same request. */
final class ServerStreamProofs implements StreamProofs {
    private final ServerProofs proofs;
    private final AttestUrl head;
    private Batch filling = new Batch();

    ServerStreamProofs(ServerProofs proofs, AttestUrl head) {
        this.proofs = proofs;
        this.head = head;
    }

    @Override
    public ProvedKey key(String keyId, Instant arrival) throws RejectedException, FetchException {
        return proofs.key(head, keyId, arrival);
    }

    @Override
    public VerifiedResponse.Sealer sealer(long index, Hash leaf, ProvedKey key, Instant arrival) {
        while (!filling.add(index)) {
            filling = new Batch();
        }
        Batch batch = filling;
        AttestUrl where = new AttestUrl(head.base(), head.run(), index);
        return () -> Verifier.attempt(() -> proofs.seal(where, key, leaf, arrival, batch.claim(index, key)));
    }

    /** Only its blocks refer to a full batch, so a reader who seals nothing keeps nothing. */
    private final class Batch {
        private final Set<Long> leaves = new HashSet<>();
        private @Nullable Map<Long, SealBatcher.Pending> asked;

        synchronized boolean add(long index) {
            if (asked != null || leaves.size() == Seal.MAX_LEAVES) {
                return false;
            }
            leaves.add(index);
            return true;
        }

        /** Empty the second time, so that a seal that failed is asked for anew. */
        synchronized Optional<SealBatcher.Pending> claim(long index, ProvedKey key) {
            if (asked == null) {
                asked = proofs.askForSeals(head, leaves, Optional.of(key));
            }
            return Optional.ofNullable(asked.remove(index)).map(pending -> () -> only(index, pending.await()));
        }
    }

    // Otherwise each block would try the paths of all the others.
    private static Arrived<Seal> only(long index, Arrived<Seal> shared) {
        Seal seal = shared.proof();
        var own = seal.leaves().stream().filter(leaf -> leaf.index() == index).toList();
        return new Arrived<>(new Seal(seal.epoch(), own), shared.arrival());
    }
}
