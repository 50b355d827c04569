package dev.sporf.internal.key;

import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The signature schemes, by name. */
public final class Schemes {
    /** The system property that forces the Java engine when it is {@code false}. */
    static final String NATIVE_ENABLED = "sporf.native.enabled";

    private static final Logger LOG = LoggerFactory.getLogger(Schemes.class);

    private Schemes() {}

    /** Opens a scheme whose keys are protected if the native library runs. */
    public static Scheme open(String algorithm, PoolSettings settings) {
        return open(algorithm, settings, MemoryProtection.IF_NATIVE);
    }

    /**
     * Opens a scheme and starts its workers. It can sign at once.
     *
     * @throws IllegalArgumentException if there is no such algorithm
     * @throws IllegalStateException if protection is required, and the native library does not run
     */
    public static Scheme open(String algorithm, PoolSettings settings, MemoryProtection protection) {
        if (!algorithm.equals(P256Scheme.ALGORITHM)) {
            throw new IllegalArgumentException(
                    "Unknown signature scheme \"" + algorithm + "\". The known schemes are: " + P256Scheme.ALGORITHM);
        }
        return new P256Scheme(engine(settings.precompute(), protection), settings);
    }

    /** Why the native library is not to be used, or empty if it is loaded. */
    public static Optional<String> nativeObstacle() {
        return "false".equalsIgnoreCase(System.getProperty(NATIVE_ENABLED))
                ? Optional.of("-D" + NATIVE_ENABLED + "=false turns it off")
                : NativeLibrary.failure();
    }

    private static Engine engine(boolean precomputes, MemoryProtection protection) {
        Optional<String> obstacle = protection.reasonForJava();
        if (obstacle.isEmpty()) {
            return new NativeEngine(precomputes, protection.isWanted());
        }
        LOG.warn("Signing with Bouncy Castle, which is slower, and not with the native library: {}", obstacle.get());
        return new JavaEngine();
    }
}
