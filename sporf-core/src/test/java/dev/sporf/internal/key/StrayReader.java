package dev.sporf.internal.key;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.paper.scheme.SchemeVerifier;
import dev.sporf.internal.paper.scheme.TestKeys;
import dev.sporf.internal.protocol.wire.Hash;
import java.lang.reflect.Field;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A JVM that signs on several threads, and then reads a signing key's page as a stray pointer would. */
final class StrayReader {
    private static final int SIGNATURES = 300;

    private StrayReader() {}

    public static void main(String[] arguments) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try (P256Scheme open = P256Scheme.open(new PoolSettings(1, 1, false), MemoryProtection.OFF);
                P256Scheme guarded = P256Scheme.open(new PoolSettings(1, 128, true), MemoryProtection.IF_NATIVE)) {
            System.out.println("protection: " + guarded.pool().protection());
            P256Key key = guarded.newKey();
            System.out.println("signs: " + threads.submit(() -> signs(key)).get());
            System.out.println("signs by the paper's schemes: " + (signs("ghr-dl2-1024") && signs("cs-rsa-1024")));
            System.out.println(
                    "unprotected: " + threads.submit(reader(open.newKey())).get());
            System.out.println("protected: " + threads.submit(reader(key)).get());
        } finally {
            threads.shutdown();
        }
    }

    /** More than the pool holds, so that the worker refills it meanwhile. */
    private static boolean signs(P256Key key) throws Exception {
        for (int i = 0; i < SIGNATURES; i++) {
            requireNonNull(key.sign(Hash.ZERO));
        }
        return Engines.jdkAccepts(key.publicKey(), Hash.ZERO, requireNonNull(key.sign(Hash.ZERO)));
    }

    private static boolean signs(String scheme) {
        try (LongTermKey key = TestKeys.generate(SchemeName.parse(scheme).orElseThrow())) {
            OneTimeKey once = key.newOneTimeKey();
            return SchemeVerifier.of(key.name(), once.verificationKey())
                    .orElseThrow()
                    .verifies(Hash.ZERO, requireNonNull(once.sign(Hash.ZERO)));
        }
    }

    private static Callable<String> reader(P256Key key) {
        return () -> {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object word = unsafe.getMethod("getLong", long.class)
                    .invoke(instance.get(null), Innards.of(key, "secret", "key"));
            return word.equals(0L) ? "zero" : "read";
        };
    }
}
