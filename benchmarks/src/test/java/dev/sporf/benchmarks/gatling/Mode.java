package dev.sporf.benchmarks.gatling;

import java.util.Arrays;
import java.util.Locale;

/** What a client asks for. */
enum Mode {
    UNSIGNED,
    SIGNED,
    /** A key proof after each response, as a client that remembers nothing would ask for. */
    KEY_PROOF,
    /** One seal after each batch of responses. */
    SEALED,
    /** Under the paper's schemes: one lease before each batch of responses, and no other proof. */
    LEASED;

    static Mode named(String name) {
        return Arrays.stream(values())
                .filter(mode -> mode.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new RunFailure("mode must be among " + Arrays.toString(values()) + ", not " + name));
    }

    boolean isSigned() {
        return this != UNSIGNED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
