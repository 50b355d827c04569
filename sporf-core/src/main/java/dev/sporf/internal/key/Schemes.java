package dev.sporf.internal.key;

/** The signature schemes, by name. */
public final class Schemes {
    private Schemes() {}

    /**
     * Opens a scheme and starts its workers. It can sign at once.
     *
     * @throws IllegalArgumentException if there is no such algorithm
     */
    public static Scheme open(String algorithm, PoolSettings settings) {
        if (!algorithm.equals(P256Scheme.ALGORITHM)) {
            throw new IllegalArgumentException(
                    "Unknown signature scheme \"" + algorithm + "\". The known schemes are: " + P256Scheme.ALGORITHM);
        }
        return new P256Scheme(engine(settings.capacity()), settings);
    }

    private static Engine engine(int capacity) {
        return new JavaEngine(capacity);
    }
}
