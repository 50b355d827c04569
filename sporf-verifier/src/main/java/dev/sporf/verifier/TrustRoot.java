package dev.sporf.verifier;

import java.util.Locale;

/** How an attestation key was enrolled, from the weakest way to the strongest. */
public enum TrustRoot {
    /** The development root, which proves nothing about hardware. */
    SOFTWARE,
    /** Taken on trust at enrolment. */
    FIRST_USE,
    /** Shown to live in a certified TPM. */
    TPM,
    /** Shown to live in the vTPM inside an AMD SEV-SNP confidential VM, and so out of the hypervisor's reach. */
    CONFIDENTIAL_VM;

    TrustRoot weaker(TrustRoot other) {
        return compareTo(other) <= 0 ? this : other;
    }

    /** The policy's name for this root, such as {@code first-use}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
