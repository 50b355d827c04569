package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Libcrypto;
import dev.sporf.internal.key.Protection;

/** Native memory for a many-times key's primes, or for a seed. Its owner keeps closing from racing any other use. */
final class Safe implements AutoCloseable {
    /** One of {@link Libcrypto}'s functions. */
    interface Call {
        boolean fill(long safe, byte[] out);
    }

    private long handle;

    Safe(boolean protect) {
        handle = Libcrypto.newSafe(protect);
        check(handle != Libcrypto.NO_SAFE, "allocate memory for a key");
    }

    /** Returns what the call wrote, which has this length. */
    byte[] ask(String task, int length, Call call) {
        byte[] out = new byte[length];
        check(handle != Libcrypto.NO_SAFE && call.fill(handle, out), task);
        return out;
    }

    /** The same for the call that gives the safe its contents. If that fails, the safe is closed. */
    byte[] stock(String task, int length, Call call) {
        try {
            return ask(task, length, call);
        } catch (IllegalStateException e) {
            close();
            throw e;
        }
    }

    Protection protection() {
        check(handle != Libcrypto.NO_SAFE, "describe memory that is freed");
        return new Protection(Libcrypto.safeguards(handle));
    }

    @Override
    public void close() {
        if (handle != Libcrypto.NO_SAFE) {
            Libcrypto.freeSafe(handle);
            handle = Libcrypto.NO_SAFE;
        }
    }

    private static void check(boolean succeeded, String task) {
        if (!succeeded) {
            throw new IllegalStateException("libcrypto could not " + task);
        }
    }
}
