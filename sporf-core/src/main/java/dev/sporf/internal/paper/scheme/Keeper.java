package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Protection;
import java.math.BigInteger;
import java.util.List;

/**
 * Does all that a one-time scheme does with its trapdoors and one-time secrets, and returns only what is to be published.
 * A secret is an array that only its keeper can read, and that the caller erases. Any number of threads may use a keeper,
 * until one closes it.
 */
interface Keeper extends AutoCloseable {
    Protection protection();

    /** A secret that is uniform from 1 to {@code bound - 1}. It must always be used with that order or modulus. */
    byte[] draw(BigInteger bound);

    /** The secret {@code 1/k}. */
    byte[] invert(byte[] k, Scalars scalars);

    /** {@code k·G} on P-256, uncompressed. */
    byte[] dlPoint(byte[] k);

    /** {@code G^k}. */
    byte[] dlPower(byte[] k, PaperGroup group);

    /** {@code (k - m - s·x2)·w}, for the trapdoors {@code w} and {@code x2}. With only the first, {@code s} is empty. */
    byte[] dlOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, Scalars scalars);

    /** A product of two forgotten primes, modulo which raising to the prime {@code exponent} is a permutation. */
    BigInteger newModulus(int modulusBits, BigInteger exponent);

    /** {@code k^e}. */
    byte[] rsaPower(byte[] k, BigInteger e, BigInteger n);

    /** {@code k · v1^m · v2^s}, for the trapdoors {@code v1} and {@code v2}. With only the first, {@code s} is empty. */
    byte[] rsaOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, BigInteger n);

    /** A secret that holds the start of each chain. */
    byte[] drawStarts(int chains, int linkLength);

    byte[] chainLink(byte[] starts, byte[] id, int chain, int position, int linkLength);

    @Override
    void close();
}
