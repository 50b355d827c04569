package dev.sporf.internal.key;

import java.util.Optional;

/** Whether the keys of this process are to live in protected pages, which only the native library has. */
public enum MemoryProtection {
    OFF,
    /** The default. */
    IF_NATIVE,
    REQUIRED;

    /** The system property that forces the Java engine when it is {@code false}. */
    static final String NATIVE_ENABLED = "sporf.native.enabled";

    /** Why the native library is not to be used, or empty if it is loaded. */
    public static Optional<String> nativeObstacle() {
        return "false".equalsIgnoreCase(System.getProperty(NATIVE_ENABLED))
                ? Optional.of("-D" + NATIVE_ENABLED + "=false turns it off")
                : NativeLibrary.failure();
    }

    public boolean isWanted() {
        return this != OFF;
    }

    /**
     * Why Java must do the arithmetic, or empty if the native library can.
     *
     * @throws IllegalStateException if Java must, and protection is required
     */
    public Optional<String> reasonForJava() {
        return tolerate(nativeObstacle());
    }

    /** The same for the paper's schemes, which also need libcrypto. */
    public Optional<String> reasonForBigInteger() {
        return tolerate(Libcrypto.obstacle());
    }

    private Optional<String> tolerate(Optional<String> obstacle) {
        if (this == REQUIRED && obstacle.isPresent()) {
            throw new IllegalStateException("sporf.keys.isolation=memory needs the native library, but "
                    + obstacle.get() + ". To sign with keys on the Java heap, set sporf.keys.isolation=none.");
        }
        return obstacle;
    }
}
