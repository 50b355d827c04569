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

    @Override
    public String toString() {
        return wireName;
    }
}
