package dev.sporf;

/** How far signing keys and one-time keys are kept from the application's code. */
public enum KeyIsolation {
    /** In the ordinary memory of the application's process. */
    NONE,

    /** In guarded native pages of the application's process, and never on the Java heap. */
    MEMORY,

    /** In the Sporf daemon, which runs under another user and also owns the TPM. */
    PROCESS
}
