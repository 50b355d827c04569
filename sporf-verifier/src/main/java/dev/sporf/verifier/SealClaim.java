package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.message.AttestUrl;
import java.time.Instant;

/** A signature that is provisional, for {@link Relay#awaitSeals}. It holds no body. Immutable. */
public final class SealClaim {
    private final AttestUrl head;
    private final long index;
    private final Hash leaf;
    private final ProvedKey key;
    private final Instant arrival;
    private final ServerSources sources;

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

    VerifiedResponse.Sealer sealer(StreamProofs proofsOfRun) {
        sources.askForSeals();
        return sources.after(proofsOfRun.sealer(index, leaf, key, arrival));
    }
}
