package dev.sporf.internal.paper.scheme;

/** The family that commits off-line, and opens the commitment to one digest on-line. */
interface OneTimeScheme {
    /** The bytes of {@code pi}. */
    int signatureLength();

    SchemeSigner generate(Keeper keeper);

    /** Reads this scheme's fields of a public key, and then {@code C} from {@code vk}. */
    Verifier read(FixedFields publicKey, FixedFields vk);

    /** The one-time secret {@code k} in its keeper's form, and {@code C}. Not a record, which would print it. */
    final class Commitment {
        final byte[] secret;
        final byte[] value;

        Commitment(byte[] secret, byte[] value) {
            this.secret = secret;
            this.value = value;
        }
    }

    interface SchemeSigner {
        /** Its fields, each with its length. */
        byte[] publicKey();

        Commitment commit();

        /** Returns {@code pi}. A secret that is opened twice gives away the trapdoors. */
        byte[] open(byte[] secret, byte[] m);

        /** Erases the trapdoors. */
        void erase();
    }

    interface Verifier {
        /** Reads {@code pi}, and throws {@code MalformedException} unless it opens {@code C} to {@code m}. */
        void check(byte[] m, FixedFields signature);
    }
}
