package dev.sporf.verifier.internal.publishing;

/** A signed policy is not taken. The message begins with the refusal's name, and is fit to show to a user. */
public final class RefusedPolicyException extends Exception {
    private static final long serialVersionUID = 1;

    private final PolicyRefusal refusal;

    RefusedPolicyException(PolicyRefusal refusal, String detail) {
        super(refusal + ": " + detail);
        this.refusal = refusal;
    }

    public PolicyRefusal refusal() {
        return refusal;
    }
}
