package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import org.jspecify.annotations.Nullable;

/** The public key that signs a machine's quotes: ECDSA P-256, or RSASSA of 2048 bits and up, with SHA-256. */
public final class AttestationKey {
    private final Bytes encoded;
    private final Hash machine;
    private final SignatureCheck check;

    private AttestationKey(Bytes encoded, SignatureCheck check) {
        this.encoded = encoded;
        this.machine = Sha256.of(encoded.toArray());
        this.check = check;
    }

    /**
     * Reads a DER SubjectPublicKeyInfo.
     *
     * @throws MalformedException if it is not one, or holds another kind of key, which the message names
     */
    public static AttestationKey parse(Bytes spki) {
        return new AttestationKey(spki, PublicKeys.read(spki));
    }

    /** How attestations name this key. */
    public Hash machine() {
        return machine;
    }

    /** The DER SubjectPublicKeyInfo. */
    public Bytes encoded() {
        return encoded;
    }

    /** Checks that this key quoted exactly these PCR values, with this qualifying data. */
    public QuoteInfo verify(Quote quote, Hash qualifyingData) throws BadQuoteException {
        QuoteInfo info = verify(quote.attest(), quote.signature(), Bytes.of(qualifyingData.bytes()));
        if (!info.selection().equals(quote.pcrs().keySet())) {
            throw new BadQuoteException(Text.printable("the quote selects the PCRs " + info.selection()
                    + ", but values are given for " + quote.pcrs().keySet()));
        }
        if (!info.pcrDigest().equals(QuoteInfo.digestOf(quote.pcrs()))) {
            throw new BadQuoteException("the PCR values given are not the ones that were quoted");
        }
        return info;
    }

    /** Checks that this key made this quote, with this nonce as its qualifying data. No PCR value is checked. */
    public QuoteInfo verify(Bytes attest, Bytes signature, Bytes nonce) throws BadQuoteException {
        try {
            checkSignature(attest, signature);
            QuoteInfo info = QuoteInfo.parse(attest);
            if (!info.qualifyingData().equals(nonce)) {
                throw new BadQuoteException("the quote was made over other qualifying data");
            }
            return info;
        } catch (MalformedException e) {
            throw new BadQuoteException(e);
        }
    }

    /** Makes a TPMT_SIGNATURE of what {@code tpm2_quote -f plain} writes for this key, and leaves all else as it is. */
    public Bytes inTpmForm(Bytes signature) {
        return check.fromPlain(signature.toArray())
                .map(rest -> Bytes.of(new Encoder()
                        .u16(check.scheme())
                        .u16(Algorithms.SHA256)
                        .raw(rest)
                        .toArray()))
                .orElse(signature);
    }

    private void checkSignature(Bytes attest, Bytes signature) throws BadQuoteException {
        TpmReader in = new TpmReader("TPMT_SIGNATURE", signature);
        int scheme = in.u16();
        if (scheme != check.scheme()) {
            throw new BadQuoteException("the quote is signed with " + Algorithms.name(scheme) + "; for this key only "
                    + Algorithms.name(check.scheme()) + " is accepted");
        }
        int hash = in.u16();
        if (hash != Algorithms.SHA256) {
            throw new BadQuoteException(
                    "the quote's signature hashes with " + Algorithms.name(hash) + "; only SHA-256 is accepted");
        }
        boolean valid = check.verifies(attest.toArray(), in);
        in.end();
        if (!valid) {
            throw new BadQuoteException("the quote's signature does not verify under the attestation key");
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AttestationKey that && encoded.equals(that.encoded);
    }

    @Override
    public int hashCode() {
        return encoded.hashCode();
    }

    @Override
    public String toString() {
        return Algorithms.name(check.scheme()) + " key " + machine;
    }
}
