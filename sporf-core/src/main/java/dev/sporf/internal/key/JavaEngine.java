package dev.sporf.internal.key;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import java.math.BigInteger;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The engine for where the C cannot run. Its secrets are on the heap, where they can be dropped but not erased. */
final class JavaEngine implements Engine {
    private static final int BATCH_SIZE = 64;

    private final JavaCurve curve = new JavaCurve();
    private final BlockingQueue<JavaCurve.OneTimeKey> pool;

    JavaEngine(int capacity) {
        // The queue insists on one slot. With no workers, it stays empty.
        this.pool = new ArrayBlockingQueue<>(Math.max(1, capacity));
    }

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
        return new HeapFiller();
    }

    @Override
    public int available() {
        return pool.size();
    }

    @Override
    public void close() {
        pool.clear();
    }

    private final class HeapSecret implements Secret {
        private @Nullable BigInteger d = curve.newSigningKey();

        @Override
        public Bytes publicKey() {
            return JavaCurve.publicKey(requireNonNull(d));
        }

        @Override
        public int signFromPool(Hash digest, byte[] signature) {
            for (JavaCurve.OneTimeKey key = pool.poll(); key != null; key = pool.poll()) {
                if (key.sign(requireNonNull(d), digest, signature)) {
                    return pool.size();
                }
            }
            return POOL_EMPTY;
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

    private final class HeapFiller implements Filler {
        @Override
        public void addBatch() {
            for (JavaCurve.OneTimeKey key : curve.batch(Math.min(BATCH_SIZE, pool.remainingCapacity()))) {
                if (!pool.offer(key)) {
                    return;
                }
            }
        }

        @Override
        public void close() {}
    }
}
