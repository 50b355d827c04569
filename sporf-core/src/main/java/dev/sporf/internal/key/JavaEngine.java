package dev.sporf.internal.key;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.math.BigInteger;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The engine for where the C cannot run. Its secrets are on the heap, where they can be dropped but not erased. */
final class JavaEngine implements Engine {
    private static final int BATCH_SIZE = 64;

    private final JavaCurve curve = new JavaCurve();

    @Override
    public String name() {
        return "Java (Bouncy Castle)";
    }

    @Override
    public Protection protection() {
        return Protection.NONE;
    }

    @Override
    public Secret newSecret() {
        return new HeapSecret();
    }

    @Override
    public Filler newFiller() {
        return () -> {};
    }

    @Override
    public void close() {}

    private final class HeapSecret implements Secret {
        private @Nullable BigInteger d = curve.newSigningKey();

        @Override
        public Bytes publicKey() {
            return JavaCurve.publicKey(requireNonNull(d));
        }

        @Override
        public Pool newPool(int capacity) {
            return new HeapPool(this, capacity);
        }

        @Override
        public void signInLine(Hash digest, byte[] signature) {
            BigInteger key = requireNonNull(d);
            boolean signed = false;
            while (!signed) {
                signed = curve.hedged(key, digest).sign(key, digest, signature);
            }
        }

        @Override
        public void close() {
            d = null;
        }
    }

    private final class HeapPool implements Pool {
        private final HeapSecret secret;
        private final BlockingQueue<JavaCurve.OneTimeKey> keys;

        HeapPool(HeapSecret secret, int capacity) {
            this.secret = secret;
            // The queue insists on one slot. With no workers, it stays empty.
            this.keys = new ArrayBlockingQueue<>(Math.max(1, capacity));
        }

        @Override
        public void addBatch(Filler filler) {
            for (JavaCurve.OneTimeKey key : curve.batch(Math.min(BATCH_SIZE, keys.remainingCapacity()))) {
                if (!keys.offer(key)) {
                    return;
                }
            }
        }

        @Override
        public int available() {
            return keys.size();
        }

        @Override
        public int sign(Hash digest, byte[] signature) {
            for (JavaCurve.OneTimeKey key = keys.poll(); key != null; key = keys.poll()) {
                if (key.sign(requireNonNull(secret.d), digest, signature)) {
                    return keys.size();
                }
            }
            return POOL_EMPTY;
        }

        /** Only C can reach the vDSO. */
        @Override
        public boolean predatesReseed() {
            return false;
        }

        @Override
        public void close() {
            keys.clear();
        }
    }
}
