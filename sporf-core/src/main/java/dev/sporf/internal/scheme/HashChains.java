package dev.sporf.internal.scheme;

import static dev.sporf.internal.scheme.Fields.require;

import java.util.Arrays;

/** OTS: Winternitz chains, one for each hexadecimal digit of the digest and of its checksum. */
record HashChains(Profile profile) implements OneTimeScheme {
    private static final int ID_LENGTH = 16;
    private static final int END = 15;
    private static final int CHECKSUM_DIGITS = 3;

    @Override
    public int signatureLength() {
        return chains() * profile.digestLength();
    }

    @Override
    public Signer generate(Arithmetic arithmetic) {
        return new ChainSigner();
    }

    @Override
    public Verifier read(Fields publicKey, Fields vk) {
        byte[] commitment = vk.bytes("C", ID_LENGTH + profile.digestLength());
        byte[] id = Arrays.copyOf(commitment, ID_LENGTH);
        return (m, signature) -> {
            byte[] finished = commitment(id, signature, digits(m));
            require(Arrays.equals(finished, commitment), "pi", "does not open the commitment");
        };
    }

    private int chains() {
        return 2 * profile.digestLength() + CHECKSUM_DIGITS;
    }

    /** The checksum falls when a digit rises, so that nobody can sign by hashing every chain further. */
    private int[] digits(byte[] m) {
        int[] digits = new int[chains()];
        int checksum = 0;
        for (int i = 0; i < 2 * m.length; i++) {
            digits[i] = (i % 2 == 0 ? m[i / 2] >> 4 : m[i / 2]) & END;
            checksum += END - digits[i];
        }
        for (int i = 0; i < CHECKSUM_DIGITS; i++) {
            digits[digits.length - 1 - i] = (checksum >> (4 * i)) & END;
        }
        return digits;
    }

    /** Reads a link of each chain, at these positions, and finishes the chains. */
    private byte[] commitment(byte[] id, Fields links, int[] positions) {
        byte[][] fields = new byte[1 + chains()][];
        fields[0] = id;
        for (int i = 0; i < chains(); i++) {
            fields[1 + i] = walk(id, i, nextLink(links), positions[i], END);
        }
        return Fields.join(id, Mgf.hash(profile.digestLength(), "ots", fields));
    }

    private byte[] nextLink(Fields links) {
        return links.bytes("pi", profile.digestLength());
    }

    /** Erases the links that it leaves behind, the first among them. */
    private byte[] walk(byte[] id, int chain, byte[] start, int from, int to) {
        byte[] link = start;
        for (int j = from; j < to; j++) {
            byte[] next = Mgf.hash(link.length, "chain", id, new byte[] {(byte) chain}, new byte[] {(byte) j}, link);
            Secrets.erase(link);
            link = next;
        }
        return link;
    }

    /** A one-time secret is {@code id} and then the start of each chain. */
    private final class ChainSigner implements Signer {
        @Override
        public byte[] publicKey() {
            return new byte[0];
        }

        @Override
        public Commitment commit() {
            byte[] secret = Secrets.random(ID_LENGTH + signatureLength());
            Fields starts = Fields.joined(secret);
            byte[] id = starts.bytes("id", ID_LENGTH);
            return new Commitment(secret, commitment(id, starts, new int[chains()]));
        }

        @Override
        public byte[] open(byte[] secret, byte[] m) {
            Fields starts = Fields.joined(secret);
            byte[] id = starts.bytes("id", ID_LENGTH);
            int[] digits = digits(m);
            byte[][] links = new byte[chains()][];
            Arrays.setAll(links, i -> walk(id, i, nextLink(starts), 0, digits[i]));
            return Fields.join(links);
        }

        @Override
        public void erase() {
            // Nothing is long-lived.
        }
    }
}
