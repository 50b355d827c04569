package dev.sporf.internal.paper.scheme;

/** The family that signs one-time verification keys, off-line. */
interface ManyTimesScheme {
    /** The bytes of {@code sigma}. */
    int signatureLength();

    /** The signer uses the factors, and the caller closes them. */
    SchemeSigner generate(Factors factors);

    /** Reads this scheme's fields of a public key. */
    Verifier read(FixedFields publicKey);

    interface SchemeSigner {
        /** Its fields, each with its length. */
        byte[] publicKey();

        /** Returns {@code sigma}. */
        byte[] sign(byte[] vk);
    }

    interface Verifier {
        /** Reads {@code sigma}, and throws {@code MalformedException} unless it signs {@code vk}. */
        void check(byte[] vk, FixedFields signature);
    }
}
