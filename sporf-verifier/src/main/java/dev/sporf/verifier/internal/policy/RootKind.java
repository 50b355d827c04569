package dev.sporf.verifier.internal.policy;

/** How an attestation key was enrolled, from the weakest to the strongest. */
public enum RootKind {
    /** The development root, which proves nothing about hardware. */
    SOFTWARE("software"),
    /** Said to be a TPM's, and taken on trust. */
    FIRST_USE("first-use"),
    /** Shown to live in a certified TPM. */
    TPM("tpm");

    private final String wireName;

    RootKind(String wireName) {
        this.wireName = wireName;
    }

    public RootKind weakest(RootKind other) {
        return compareTo(other) <= 0 ? this : other;
    }

    @Override
    public String toString() {
        return wireName;
    }
}
