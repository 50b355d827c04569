package dev.sporf.internal.key;

import java.util.Optional;

/** Whether the keys of this process are to live in protected pages, which only the native library has. */
public enum MemoryProtection {
    OFF,
    /** The default. */
    IF_NATIVE,
    REQUIRED;

    public boolean isWanted() {
        return this != OFF;
    }

    /**
     * Why Java must do the arithmetic, or empty if the native library can.
     *
     * @throws IllegalStateException if Java must, and protection is required
     */
    public Optional<String> reasonForJava() {
        Optional<String> obstacle = Schemes.nativeObstacle();
        if (this == REQUIRED && obstacle.isPresent()) {
            throw new IllegalStateException("sporf.keys.isolation=memory needs the native library, but "
                    + obstacle.get() + ". To sign with keys on the Java heap, set sporf.keys.isolation=none.");
        }
        return obstacle;
    }
}
