package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.Arrived;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.SealBatcher;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A signature that is provisional, for {@link Relay#awaitSeals}. It holds no body. Safe for any number of threads. */
public final class SealClaim {
    private final AttestUrl head;
    private final long index;
    private final Hash leaf;
    private final ProvedKey key;
    private final Instant arrival;
    private final ServerSources sources;
    private volatile @Nullable Arrived<Seal> kept;

    SealClaim(AttestUrl where, long index, Hash leaf, ProvedKey key, Instant arrival, ServerSources sources) {
        this.head = new AttestUrl(where.base(), where.run(), 0);
        this.index = index;
        this.leaf = leaf;
        this.key = key;
        this.arrival = arrival;
        this.sources = sources;
    }

    /** The same for all claims whose seals one request can fetch. */
    AttestUrl run() {
        return head;
    }

    long index() {
        return index;
    }

    boolean keepsItsSeal() {
        return kept != null;
    }

    void keep(SealBatcher.Pending asked) {
        try {
            kept = asked.await();
        } catch (FetchException | MalformedException e) {
            // Its verification meets the same failure, and reports it.
        }
    }

    VerifiedResponse.Sealer sealer(StreamProofs proofsOfRun, ExchangeCheck check) {
        ServerSources judged = sources.judgedBy(check);
        judged.askForSeals();
        VerifiedResponse.Sealer fetching = proofsOfRun.sealer(index, leaf, key, arrival);
        return judged.after(() -> {
            try {
                return fetching.seal();
            } catch (UnavailableException e) {
                Arrived<Seal> seal = kept;
                if (seal == null) {
                    throw e;
                }
                AttestUrl where = new AttestUrl(head.base(), head.run(), index);
                return Verifier.attempt(() -> check.proofs().keptSeal(where, key, leaf, arrival, seal));
            }
        });
    }
}
