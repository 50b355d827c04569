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

    static native long newPool(int capacity);

    static native int available(long pool);

    static native void freePool(long pool);

    static native long newBatch();

    static native void fill(long batch, long pool);

    static native void freeBatch(long batch);

    static native long newKey();

    static native byte[] publicKey(long key);

    static native void freeKey(long key);

    static native int signFromPool(long pool, long key, long z3, long z2, long z1, long z0, byte[] signature);

    static native void signInLine(long key, long z3, long z2, long z1, long z0, byte[] signature);
}
