package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A quote as the TPM gave it, not yet checked.
 *
 * @param attest a TPMS_ATTEST
 * @param signature a TPMT_SIGNATURE over it
 * @param pcrs the SHA-256 bank's values of the PCRs that it selects
 */
public record Quote(Bytes attest, Bytes signature, SortedMap<Integer, Hash> pcrs) {
    public Quote {
        pcrs = Collections.unmodifiableSortedMap(new TreeMap<>(pcrs));
    }
}
