package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;

/** What quotes: a TPM, or the software root. One quoter has one attestation key. */
public interface Quoter {
    /** The attestation key's DER SubjectPublicKeyInfo. */
    Bytes attestationKey();

    /**
     * Quotes the SHA-256 bank. The returned PCR values are the ones that were quoted. A TPM leaves out PCR 10, whose
     * value only the kernel's list can tell.
     *
     * @throws IOException if the TPM fails or does not answer in time; a later call may succeed
     */
    Quote quote(Hash qualifyingData) throws IOException;

    /** As {@link #quote(Hash)}, with PCR 10. */
    default Quote quote(Hash qualifyingData, ImaHeads heads) throws IOException {
        return quote(qualifyingData);
    }
}
