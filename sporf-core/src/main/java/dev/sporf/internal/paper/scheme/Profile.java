package dev.sporf.internal.paper.scheme;

import java.util.Locale;

/** The sizes that a scheme is used with. */
public enum Profile {
    DEFAULT(3072, 256),
    /** Insecure: it is for comparison with the paper's figures. */
    PAPER(1024, 160);

    private final int modulusBits;
    private final int digestBits;

    Profile(int modulusBits, int digestBits) {
        this.modulusBits = modulusBits;
        this.digestBits = digestBits;
    }

    /** {@code B}. */
    int modulusBits() {
        return modulusBits;
    }

    int modulusLength() {
        return modulusBits / Byte.SIZE;
    }

    /** {@code L/8}. */
    int digestLength() {
        return digestBits / Byte.SIZE;
    }

    /** {@code L + 1}, so that an exponent is greater than every digest. */
    int exponentBits() {
        return digestBits + 1;
    }

    int exponentLength() {
        return digestLength() + 1;
    }

    Group<?> group() {
        return this == PAPER ? PaperGroup.derived() : new P256Group();
    }

    /** How a verification key names it. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
