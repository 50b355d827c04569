package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The engine in C. Its secrets never leave native memory: these classes hold only handles. */
final class NativeEngine implements Engine {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int PUBLIC_KEY_LENGTH = 65;

    private final long engine;

    NativeEngine(boolean protect) {
        this.engine = NativeCalls.newEngine(protect);
    }

    @Override
    public String name() {
        return "native (" + NativeCalls.name() + ")";
    }

    @Override
    public Protection protection() {
        return new Protection(NativeCalls.safeguards(engine));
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
    public void close() {
        NativeCalls.freeEngine(engine);
    }

    private static long word(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index * Long.BYTES);
    }

    private final class NativeSecret implements Secret {
        private final byte[] publicKey = new byte[PUBLIC_KEY_LENGTH];
        private final long key = NativeCalls.newKey(engine, publicKey);

        @Override
        public Bytes publicKey() {
            return Bytes.of(publicKey);
        }

        @Override
        public Pool newPool(int capacity) {
            return new NativePool(NativeCalls.newPool(engine, key, capacity));
        }

        @Override
        public void signInLine(Hash digest, byte[] signature) {
            byte[] z = digest.bytes();
            NativeCalls.signInLine(engine, key, word(z, 0), word(z, 1), word(z, 2), word(z, 3), signature);
        }

        @Override
        public void close() {
            NativeCalls.freeKey(engine, key);
        }
    }

    private final class NativePool implements Pool {
        private final long pool;

        NativePool(long pool) {
            this.pool = pool;
        }

        @Override
        public void addBatch(Filler filler) {
            NativeCalls.fill(engine, ((NativeFiller) filler).batch, pool);
        }

        @Override
        public int available() {
            return NativeCalls.available(pool);
        }

        @Override
        public int sign(Hash digest, byte[] signature) {
            byte[] z = digest.bytes();
            return NativeCalls.signFromPool(engine, pool, word(z, 0), word(z, 1), word(z, 2), word(z, 3), signature);
        }

        @Override
        public boolean predatesReseed() {
            return NativeCalls.predatesReseed(pool);
        }

        @Override
        public void close() {
            NativeCalls.freePool(engine, pool);
        }
    }

    private final class NativeFiller implements Filler {
        private final long batch = NativeCalls.newBatch(engine);

        @Override
        public void close() {
            NativeCalls.freeBatch(engine, batch);
        }
    }
}
