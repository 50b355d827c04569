package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.time.Instant;

/** Where the proofs of one stream come from: its server, or a recording. */
interface StreamProofs {
    /** Step 4. */
    ProvedKey key(String keyId, Instant arrival) throws RejectedException, FetchException;

    /** Takes note of a block, and returns its step 6. */
    VerifiedResponse.Sealer sealer(long index, Hash leaf, ProvedKey key, Instant arrival);
}
