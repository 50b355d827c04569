package dev.sporf.internal.key;

/**
 * The functions of {@code jni_bignum.c}, for the paper's schemes. They are usable once {@link Schemes#nativeObstacle} has
 * returned empty. Numbers are unsigned and big-endian, and fill {@code out}. A {@code long} is a pointer, which must not
 * be used once freed. False or 0 means failure.
 */
public final class Libcrypto {
    private Libcrypto() {}

    public static native String version();

    public static native long newFactors(int modulusBits);

    public static native long knownFactors(byte[] p, byte[] q);

    public static native boolean modulus(long factors, byte[] out);

    public static native boolean root(long factors, byte[] a, byte[] e, byte[] out);

    public static native void freeFactors(long factors);

    public static native boolean newModulus(byte[] exponent, byte[] out);

    public static native boolean timesPower(byte[] factor, byte[] base, byte[] exponent, byte[] modulus, byte[] out);

    public static native boolean timesGenerator(byte[] k, byte[] out);
}
