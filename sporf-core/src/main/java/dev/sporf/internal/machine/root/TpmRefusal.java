package dev.sporf.internal.machine.root;

import java.io.IOException;

/** A TPM that answers, but will not do what was asked. */
final class TpmRefusal extends IOException {
    private static final long serialVersionUID = 1L;

    private static final int RC_BAD_TAG = 0x01E;
    private static final int RC_INITIALIZE = 0x100;
    private static final int RC_FAILURE = 0x101;
    private static final int RC_BAD_AUTH_OF_FIRST_SESSION = 0x9A2;

    private final String remedy;

    TpmRefusal(String problem, String remedy) {
        super(problem);
        this.remedy = remedy;
    }

    static TpmRefusal of(int command, int responseCode) {
        String problem = String.format("it refused command 0x%x with response code 0x%x", command, responseCode);
        return new TpmRefusal(problem, remedyFor(responseCode));
    }

    String remedy() {
        return remedy;
    }

    private static String remedyFor(int responseCode) {
        return switch (responseCode) {
            case RC_BAD_TAG -> "Use a TPM 2.0; swtpm needs --tpm2.";
            case RC_INITIALIZE, RC_FAILURE ->
                "The TPM is not started, or has failed. Reboot, or run swtpm with --flags not-need-init,startup-clear.";
            case RC_BAD_AUTH_OF_FIRST_SESSION ->
                "The endorsement hierarchy has a password. Clear it with tpm2_changeauth -c endorsement.";
            default -> String.format("Run tpm2_rc_decode 0x%x for the meaning of the code.", responseCode);
        };
    }
}
