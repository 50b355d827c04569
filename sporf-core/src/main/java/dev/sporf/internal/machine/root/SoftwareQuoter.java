package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.SortedMap;
import java.util.TreeMap;

/** Quotes like a TPM into which nothing was ever measured. */
final class SoftwareQuoter implements Quoter {
    private final SoftwareKey key;
    private final SortedMap<Integer, Hash> pcrs = new TreeMap<>();

    SoftwareQuoter(SoftwareKey key) {
        this.key = key;
        RootOfTrust.QUOTED_PCRS.forEach(index -> pcrs.put(index, Hash.ZERO));
    }

    @Override
    public Bytes attestationKey() {
        return key.publicKey();
    }

    @Override
    public Quote quote(Hash qualifyingData) {
        return key.quote(qualifyingData, pcrs, 0, 0);
    }
}
