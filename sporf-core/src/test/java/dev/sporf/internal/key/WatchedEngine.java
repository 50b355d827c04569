package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A real engine whose pools a test can see, and whose kernel reseeds when the test says so. */
final class WatchedEngine implements Engine {
    final AtomicInteger reseeds = new AtomicInteger();

    /** Those that have not been erased. */
    final List<Pool> pools = new CopyOnWriteArrayList<>();

    volatile Runnable beforeBatch = () -> {};
    volatile Runnable beforeSignature = () -> {};

    private final Engine real;

    WatchedEngine(Engine real) {
        this.real = real;
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public Protection protection() {
        return real.protection();
    }

    @Override
    public Secret newSecret() {
        Secret secret = real.newSecret();
        return new Secret() {
            @Override
            public Bytes publicKey() {
                return secret.publicKey();
            }

            @Override
            public Pool newPool(int capacity) {
                Pool pool = new WatchedPool(secret.newPool(capacity));
                pools.add(pool);
                return pool;
            }

            @Override
            public void signInLine(Hash digest, byte[] signature) {
                secret.signInLine(digest, signature);
            }

            @Override
            public void close() {
                secret.close();
            }
        };
    }

    @Override
    public Filler newFiller() {
        return real.newFiller();
    }

    @Override
    public void close() {
        real.close();
    }

    private final class WatchedPool implements Pool {
        private final int madeAt = reseeds.get();
        private final Pool pool;

        WatchedPool(Pool pool) {
            this.pool = pool;
        }

        @Override
        public void addBatch(Filler filler) {
            beforeBatch.run();
            pool.addBatch(filler);
        }

        @Override
        public int available() {
            return pool.available();
        }

        @Override
        public int sign(Hash digest, byte[] signature) {
            beforeSignature.run();
            return pool.sign(digest, signature);
        }

        @Override
        public boolean predatesReseed() {
            return madeAt != reseeds.get();
        }

        @Override
        public void close() {
            pools.remove(this);
            pool.close();
        }
    }
}
