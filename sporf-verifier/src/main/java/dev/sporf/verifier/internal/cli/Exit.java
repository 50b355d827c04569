package dev.sporf.verifier.internal.cli;

/** The exit codes. */
final class Exit {
    static final int VERIFIED = 0;
    static final int REJECTED = 1;
    static final int USAGE = 2;
    static final int UNAVAILABLE = 3;

    private Exit() {}
}
