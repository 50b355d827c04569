package dev.sporf.internal.paper.scheme;

import static dev.sporf.internal.paper.scheme.FixedFields.require;

import dev.sporf.internal.protocol.wire.KernelRandom;
import dev.sporf.internal.protocol.wire.Mgf;
import java.util.Arrays;
import java.util.function.IntFunction;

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
    public SchemeSigner generate(Keeper keeper) {
        return new ChainSigner(keeper);
    }

    @Override
    public Verifier read(FixedFields publicKey, FixedFields vk) {
        byte[] commitment = vk.bytes("C", ID_LENGTH + profile.digestLength());
        byte[] id = Arrays.copyOf(commitment, ID_LENGTH);
        return (m, signature) -> {
            int[] digits = digits(m);
            byte[] finished =
                    commitment(id, i -> walk(id, i, signature.bytes("pi", profile.digestLength()), digits[i], END));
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

    /** Asks for the end of each chain, in order. */
    private byte[] commitment(byte[] id, IntFunction<byte[]> ends) {
        byte[][] fields = new byte[1 + chains()][];
        fields[0] = id;
        for (int i = 0; i < chains(); i++) {
            fields[1 + i] = ends.apply(i);
        }
        return FixedFields.join(id, Mgf.hash(profile.digestLength(), "ots", fields));
    }

    /** Erases the links that it leaves behind, the first among them. */
    static byte[] walk(byte[] id, int chain, byte[] start, int from, int to) {
        byte[] link = start;
        for (int j = from; j < to; j++) {
            byte[] next = Mgf.hash(link.length, "chain", id, new byte[] {(byte) chain}, new byte[] {(byte) j}, link);
            Secrets.erase(link);
            link = next;
        }
        return link;
    }

    /** A one-time secret is {@code id} and then the starts of the chains. */
    private final class ChainSigner implements SchemeSigner {
        private final Keeper keeper;

        ChainSigner(Keeper keeper) {
            this.keeper = keeper;
        }

        @Override
        public byte[] publicKey() {
            return new byte[0];
        }

        @Override
        public Commitment commit() {
            byte[] id = KernelRandom.bytes(ID_LENGTH);
            byte[] starts = keeper.drawStarts(chains(), profile.digestLength());
            byte[] value = commitment(id, i -> keeper.chainLink(starts, id, i, END, profile.digestLength()));
            byte[] secret = FixedFields.join(id, starts);
            Secrets.erase(starts);
            return new Commitment(secret, value);
        }

        @Override
        public byte[] open(byte[] secret, byte[] m) {
            byte[] id = Arrays.copyOf(secret, ID_LENGTH);
            byte[] starts = Arrays.copyOfRange(secret, ID_LENGTH, secret.length);
            int[] digits = digits(m);
            byte[][] links = new byte[chains()][];
            Arrays.setAll(links, i -> keeper.chainLink(starts, id, i, digits[i], profile.digestLength()));
            Secrets.erase(starts);
            return FixedFields.join(links);
        }

        @Override
        public void erase() {
            // Nothing is long-lived.
        }
    }
}
