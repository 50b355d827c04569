package dev.sporf.internal.key;

import dev.sporf.internal.protocol.wire.Sha256;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** The two halves of a signature, each alone and for one key. No worker runs: the benchmark's thread fills the pool. */
public class KeyBenchmark {
    private static final int KEYS = 2048;

    /** A pool, and a key to spend it with. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
    public abstract static class Pool {
        /** A value of {@code sporf.native.kernel}, where none is the 64-bit kernel, or {@code java}. */
        @Param({"auto", "none", "java"})
        public String kernel = "";

        /** A value of {@code sporf.keys.isolation}: {@code memory} or {@code none}. Java's keys have none. */
        @Param("memory")
        public String isolation = "";

        private final byte[] base = new byte[350];
        private Engine engine;
        private Engine.Filler filler;
        private Engine.Secret secret;
        private SharedPool pool;

        @Setup
        public void open() {
            System.setProperty(NativeLibrary.KERNEL, kernel);
            if (!kernel.equals("java") && NativeLibrary.failure().isPresent()) {
                throw new IllegalStateException(NativeLibrary.failure().orElseThrow());
            }
            engine = kernel.equals("java") ? new JavaEngine() : new NativeEngine(isolation.equals("memory"));
            filler = engine.newFiller();
            secret = engine.newSecret();
            pool = new SharedPool(secret, KEYS);
            System.out.println(engine.name() + ", " + engine.protection());
        }

        @TearDown
        public void close() {
            pool.close();
            secret.close();
            filler.close();
            engine.close();
        }

        void fill() {
            while (pool.available() < KEYS) {
                pool.addBatch(filler);
            }
        }

        byte[] signInLine() {
            byte[] signature = new byte[Engine.SIGNATURE_LENGTH];
            secret.signInLine(Sha256.of(base), signature);
            return signature;
        }

        void spend(Blackhole signatures) {
            for (int left = pool.available(); left > 0; left--) {
                byte[] signature = new byte[Engine.SIGNATURE_LENGTH];
                signatures.consume(pool.sign(Sha256.of(base), signature));
                signatures.consume(signature);
            }
        }

        /** A pool from before the kernel's last reseed costs a system call for each signature. */
        void renew() {
            if (pool.isVoid()) {
                pool.close();
                pool = new SharedPool(secret, KEYS);
            }
        }
    }

    /** Empty before each measurement. */
    @State(Scope.Thread)
    public static class EmptyPool extends Pool {
        @Setup(Level.Invocation)
        public void empty(Blackhole signatures) {
            spend(signatures);
        }
    }

    /** Full before each measurement. */
    @State(Scope.Thread)
    public static class FullPool extends Pool {
        @Setup(Level.Invocation)
        public void refill() {
            renew();
            fill();
        }
    }

    @Benchmark
    @OperationsPerInvocation(KEYS)
    public void offLine(EmptyPool pool) {
        pool.fill();
    }

    /** With the hash of a 350-byte base. */
    @Benchmark
    @OperationsPerInvocation(KEYS)
    public void onLine(FullPool pool, Blackhole signatures) {
        pool.spend(signatures);
    }

    /** Both halves at once, as when the pool is empty. */
    @Benchmark
    public byte[] inLine(FullPool pool) {
        return pool.signInLine();
    }
}
