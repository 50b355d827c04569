package dev.sporf.internal.key;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The engine in C. Its secrets never leave native memory: these classes hold only handles. */
final class NativeEngine implements Engine {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final long pool;

    NativeEngine(int capacity) {
        this.pool = NativeCalls.newPool(capacity);
    }

    @Override
    public String name() {
        return "native (" + NativeCalls.name() + ")";
    }

    @Override
    public Secret newSecret() {
        return new NativeSecret();
    }

    @Override
    public Filler newFiller() {
        return new NativeFiller();
    }

    @Override
    public int available() {
        return NativeCalls.available(pool);
    }

    @Override
    public void close() {
        NativeCalls.freePool(pool);
    }

    private static long word(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index * Long.BYTES);
    }

    private final class NativeSecret implements Secret {
        private final long key = NativeCalls.newKey();

        @Override
        public Bytes publicKey() {
            return Bytes.of(NativeCalls.publicKey(key));
        }

        @Override
        public int signFromPool(Hash digest, byte[] signature) {
            byte[] z = digest.bytes();
            return NativeCalls.signFromPool(pool, key, word(z, 0), word(z, 1), word(z, 2), word(z, 3), signature);
        }

        @Override
        public void signInLine(Hash digest, byte[] signature) {
            byte[] z = digest.bytes();
            NativeCalls.signInLine(key, word(z, 0), word(z, 1), word(z, 2), word(z, 3), signature);
        }

        @Override
        public void close() {
            NativeCalls.freeKey(key);
        }
    }

    private final class NativeFiller implements Filler {
        private final long batch = NativeCalls.newBatch();

        @Override
        public void addBatch() {
            NativeCalls.fill(batch, pool);
        }

        @Override
        public void close() {
            NativeCalls.freeBatch(batch);
        }
    }
}
