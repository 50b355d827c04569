package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.P256Key;
import dev.sporf.internal.key.P256Scheme;
import dev.sporf.internal.key.PoolSettings;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Each step of one of the paper's schemes. {@link TableOne} runs them for all ten. */
public class SchemeBenchmark {
    private static final int SAMPLES = 8;

    // A search for safe primes is slow, so the trials in one JVM share what it finds, and never close it.
    private static final Map<Profile, Factors> FACTORS = new EnumMap<>(Profile.class);
    private static final Map<SchemeName, LongTermKey> KEYS = new ConcurrentHashMap<>();

    static synchronized Factors factors(Profile profile) {
        return FACTORS.computeIfAbsent(profile, absent -> Arithmetic.best().newFactors(profile.modulusBits()));
    }

    private record Signed(Bytes vk, Hash document, Bytes signature) {}

    /** A long-term key, and what its steps take as input. */
    @State(Scope.Benchmark)
    @SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
    public static class Keys {
        @Param("ghr-dl-1024")
        public String scheme = "";

        private final List<Signed> signed = new ArrayList<>();
        private final ByteBuffer base = ByteBuffer.allocate(350);
        private LongTermKey key;
        private OneTimeScheme.Commitment commitment;
        private byte[] sigma;
        private int turn;

        @Setup
        public void open() {
            key = KEYS.computeIfAbsent(
                    SchemeName.parse(scheme).orElseThrow(),
                    name -> new LongTermKey(name, Arithmetic.best(), factors(name.profile())));
            commitment = key.commit();
            sigma = key.certify(commitment);
            while (signed.size() < SAMPLES) {
                OneTimeKey once = key.newOneTimeKey();
                Hash document = nextDocument();
                signed.add(new Signed(
                        once.verificationKey(), document, Bytes.of(Objects.requireNonNull(once.sign(document)))));
            }
        }

        Hash nextDocument() {
            return Sha256.of(base.putInt(0, turn++).array());
        }
    }

    /** The default scheme, whose other steps have benchmarks of their own. */
    @State(Scope.Benchmark)
    public static class Ecdsa {
        private final P256Scheme scheme = P256Scheme.open(new PoolSettings(1, 1, false), MemoryProtection.IF_NATIVE);

        @TearDown
        public void close() {
            scheme.close();
        }
    }

    @Benchmark
    public void keyGeneration(Keys keys) {
        LongTermKey.generate(keys.key.name(), MemoryProtection.IF_NATIVE).close();
    }

    @Benchmark
    public Bytes ecdsaKeyGeneration(Ecdsa ecdsa) {
        try (P256Key key = ecdsa.scheme.newKey()) {
            return key.publicKey();
        }
    }

    @Benchmark
    public OneTimeKey offLine(Keys keys) {
        return keys.key.newOneTimeKey();
    }

    /** The first part of the off-line step. */
    @Benchmark
    public Object commit(Keys keys) {
        return keys.key.commit();
    }

    /** The second part, with its verification. The commitment is new each time, since GHR's work depends on it. */
    @Benchmark
    public byte[] certify(Keys keys) {
        byte[] value = keys.commitment.value.clone();
        ByteBuffer.wrap(value).putInt(keys.turn++);
        return keys.key.certify(new OneTimeScheme.Commitment(keys.commitment.secret, value));
    }

    /** With the hash of a 350-byte base. It copies one secret again and again, as only a benchmark may. */
    @Benchmark
    public byte[] onLine(Keys keys) {
        var copy = new OneTimeScheme.Commitment(keys.commitment.secret.clone(), keys.commitment.value);
        return Objects.requireNonNull(new OneTimeKey(keys.key, copy, keys.sigma).sign(keys.nextDocument()));
    }

    /** With the range checks on the key, since each response has a new one. */
    @Benchmark
    public void verify(Keys keys) {
        Signed next = keys.signed.get(keys.turn++ % SAMPLES);
        if (!SchemeVerifier.of(keys.key.name(), next.vk)
                .orElseThrow()
                .verifies(next.document, next.signature.toArray())) {
            throw new IllegalStateException("A good signature was refused");
        }
    }
}
