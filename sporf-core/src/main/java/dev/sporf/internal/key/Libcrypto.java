package dev.sporf.internal.key;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The functions of {@code jni_bignum.c}, for the paper's schemes. They are usable once {@link #obstacle} has
 * returned empty. Numbers are unsigned and big-endian, and fill {@code out}. A {@code long} is a pointer to a safe, which
 * holds either factors or a seed, and must not be used once freed. False means failure.
 *
 * <p>The secrets of a one-time scheme are named by tickets, which {@code ticket.h} explains.
 */
public final class Libcrypto {
    /** What {@link #newSafe} returns when there is no memory. */
    public static final long NO_SAFE = 0;

    private Libcrypto() {}

    /** Why these functions are not to be used, or empty if the native library and the host's libcrypto are loaded. */
    public static Optional<String> obstacle() {
        return MemoryProtection.nativeObstacle().or(() -> Loading.FAILURE);
    }

    /** Apart, so that the default scheme never loads libcrypto. */
    private static final class Loading {
        static final Optional<String> FAILURE = Optional.ofNullable(load())
                .map(why -> "the paper's schemes need libcrypto 1.1.1, 3 or 4 (install OpenSSL), and " + why);
    }

    private static native @Nullable String load();

    public static native String version();

    public static native long newSafe(boolean protect);

    /** The bits of a {@link Protection}. */
    public static native int safeguards(long safe);

    public static native void freeSafe(long safe);

    public static native boolean newFactors(long safe, byte[] modulusOut);

    public static native boolean knownFactors(long safe, byte[] p, byte[] q, byte[] modulusOut);

    public static native boolean root(long safe, byte[] a, byte[] e, byte[] out);

    public static native boolean newSeed(long safe);

    /** Its primes are forgotten, and the safe only lends its stack. */
    public static native boolean newModulus(long safe, byte[] exponent, byte[] out);

    public static native boolean dlPoint(long safe, byte[] k, byte[] out);

    public static native boolean dlPower(long safe, byte[] k, byte[] order, byte[] base, byte[] modulus, byte[] out);

    public static native boolean dlOpen(
            long safe, byte[] k, byte[] w, byte[] m, byte[] x2, byte[] s, byte[] order, byte[] out);

    public static native boolean rsaPower(long safe, byte[] k, byte[] e, byte[] n, byte[] out);

    public static native boolean rsaOpen(
            long safe, byte[] k, byte[] v1, byte[] m, byte[] v2, byte[] s, byte[] n, byte[] out);

    /** The place is two bytes: the chain, and the position in it. */
    public static native boolean chainLink(long safe, byte[] starts, byte[] id, byte[] place, byte[] out);
}
