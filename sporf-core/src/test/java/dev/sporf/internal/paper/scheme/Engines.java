package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Libcrypto;
import dev.sporf.testing.Programs;
import java.util.Optional;

/** Both kinds of arithmetic, for tests that must hold on each. */
enum Engines {
    NATIVE,
    JAVA;

    Arithmetic arithmetic() {
        if (this == JAVA) {
            return new JavaArithmetic();
        }
        Optional<String> obstacle = Libcrypto.obstacle();
        Programs.assume(obstacle.isEmpty(), "The native library is not in use: " + obstacle.orElse(""));
        return new NativeArithmetic(true);
    }
}
