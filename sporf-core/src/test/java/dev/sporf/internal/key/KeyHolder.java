package dev.sporf.internal.key;

import static java.util.Objects.requireNonNull;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.OneTimeKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.protocol.wire.Hash;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A JVM that makes and uses every kind of key, dumps its heap, and waits to be dumped itself. It prints what
 * {@link HeldSecrets} needs to work the secrets out. With the native library, that never puts one in this process.
 */
final class KeyHolder {
    static final int POOL_SIZE = 256;
    static final String HEAP_DUMP = "heap.hprof";

    private static final int SIGNATURES = 100;
    private static final int TICKET_LENGTH = 33;
    private static final HexFormat HEX = HexFormat.of();

    private static final List<Object> HELD = new ArrayList<>();

    private final MemoryProtection protection;
    private final boolean isNative = MemoryProtection.nativeObstacle().isEmpty();

    private KeyHolder(MemoryProtection protection) {
        this.protection = protection;
    }

    public static void main(String[] arguments) throws Exception {
        KeyHolder holder = new KeyHolder(MemoryProtection.valueOf(arguments[0]));
        if (holder.isNative) {
            holder.usePaperScheme("ghr-dl2-1024", "secrets");
            holder.usePaperScheme("cs-rsa2-1024", "inverses");
        }
        holder.useEcdsa(new PoolSettings(1, 1, false));
        holder.useEcdsa(new PoolSettings(1, POOL_SIZE, true));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(HEAP_DUMP, false);
        System.out.println("ready " + ProcessHandle.current().pid());
        Thread.sleep(180_000);
    }

    private void useEcdsa(PoolSettings settings) throws Exception {
        P256Scheme scheme = P256Scheme.open(settings, protection);
        HELD.add(scheme);
        P256Key key = scheme.newKey();
        System.out.println("public-key " + HEX.formatHex(key.publicKey().toArray()));
        System.out.println(
                isNative ? "key-at " + Innards.of(key, "secret", "key") : "key " + Innards.of(key, "secret", "d"));
        awaitPool(scheme);
        for (int i = 0; i < SIGNATURES; i++) {
            System.out.println("signature " + HEX.formatHex(requireNonNull(key.sign(Hash.ZERO))));
        }
        awaitPool(scheme);
        if (isNative && settings.precompute()) {
            System.out.println("pool-at " + Innards.of(key, "pool", "pool", "pool"));
        }
        System.out.println("protection " + scheme.pool().protection());
    }

    /** Until the worker rests. */
    private static void awaitPool(P256Scheme scheme) throws Exception {
        for (Object worker : (List<?>) Innards.of(scheme, "workers", "threads")) {
            while (4 * scheme.pool().available() <= 3 * POOL_SIZE
                    || ((Thread) worker).getState() != Thread.State.WAITING) {
                Thread.sleep(5);
            }
        }
    }

    private void usePaperScheme(String name, String trapdoors) throws Exception {
        LongTermKey key = LongTermKey.generate(SchemeName.parse(name).orElseThrow(), protection);
        HELD.add(key);
        System.out.println("modulus " + Innards.of(key, "factors", "modulus"));
        System.out.println("primes-at " + Innards.of(key, "factors", "primes", "handle"));
        long seed = (Long) Innards.of(key, "keeper", "seed", "handle");
        System.out.println("seed-at " + seed);

        byte[] block = new byte[32];
        Libcrypto.chainLink(seed, new byte[TICKET_LENGTH], new byte[0], new byte[2], block);
        System.out.println("block-of-zero-ticket " + HEX.formatHex(block));
        for (Object ticket : (List<?>) Innards.of(key, "oneTime", trapdoors)) {
            System.out.println("ticket " + HEX.formatHex((byte[]) ticket));
        }
        for (OneTimeKey once : List.of(key.newOneTimeKey(), key.newOneTimeKey())) {
            AtomicReference<?> ticket = (AtomicReference<?>) Innards.of(once, "secret");
            System.out.println("ticket " + HEX.formatHex((byte[]) requireNonNull(ticket.get())));
            HELD.add(once);
        }
        requireNonNull(((OneTimeKey) HELD.get(HELD.size() - 1)).sign(Hash.ZERO));
    }
}
