package dev.sporf.internal.key;

import org.jspecify.annotations.Nullable;

/**
 * The functions of {@code jni.c}, usable once {@link NativeLibrary} has loaded them. Each {@code long} handle is a
 * pointer. A digest travels as four words, the most significant first, which is cheaper than reading an array from C.
 */
final class NativeCalls {
    private NativeCalls() {}

    static native String name();

    /** Once, before any batch. Returns the name of a kernel that failed its self-test, if any did. */
    static native @Nullable String chooseKernel(String id);

    static native long newEngine(boolean protect);

    /** The bits of a {@link Protection}. */
    static native int safeguards(long engine);

    static native long newPool(long engine, long key, int capacity);

    static native int available(long pool);

    static native boolean predatesReseed(long pool);

    static native void freePool(long engine, long pool);

    static native void freeEngine(long engine);

    static native long newBatch(long engine);

    static native void fill(long engine, long batch, long pool);

    static native void freeBatch(long engine, long batch);

    static native long newKey(long engine, byte[] publicKey);

    static native void freeKey(long engine, long key);

    static native int signFromPool(long engine, long pool, long z3, long z2, long z1, long z0, byte[] signature);

    static native void signInLine(long engine, long key, long z3, long z2, long z1, long z0, byte[] signature);
}
