package dev.sporf.verifier.internal.policy;

/** How an attestation key was enrolled, from the weakest to the strongest. */
public enum RootKind {
    /** The development root, which proves nothing about hardware. */
    SOFTWARE("software"),
    /** Said to be a TPM's, and taken on trust. */
    FIRST_USE("first-use"),
    /** Shown to live in a certified TPM. */
    TPM("tpm"),
    /** Shown to live in the vTPM inside a confidential VM. It needs a policy of version 2. */
    CONFIDENTIAL_VM("confidential-vm");

    private final String wireName;

    RootKind(String wireName) {
        this.wireName = wireName;
    }

    /** Whether the key was shown to live in a TPM of either kind. */
    public boolean isShown() {
        return compareTo(TPM) >= 0;
    }

    @Override
    public String toString() {
        return wireName;
    }
}
