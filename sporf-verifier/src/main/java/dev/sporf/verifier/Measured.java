package dev.sporf.verifier;

import java.util.Locale;

/** What was appraised on the web server, from the least to the most. */
public enum Measured {
    /** No log: only the machine's identity, and any PCRs that its baseline names. */
    NONE,
    /** Only what the process says about itself. */
    SELF,
    /** The kernel's IMA log. */
    KERNEL,
    /** The whole boot: it is that of the release's image, computed from the build's files. */
    IMAGE;

    /** The protocol's name for this level. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
