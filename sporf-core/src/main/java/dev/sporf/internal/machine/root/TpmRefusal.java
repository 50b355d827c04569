package dev.sporf.internal.machine.root;

import java.io.IOException;
import java.util.Set;

/** A TPM that answers, but will not do what was asked. */
final class TpmRefusal extends IOException {
    private static final long serialVersionUID = 1L;

    private static final int RC_BAD_TAG = 0x01E;
    private static final int RC_INITIALIZE = 0x100;
    private static final int RC_FAILURE = 0x101;
    private static final int RC_BAD_AUTH_OF_FIRST_SESSION = 0x9A2;

    /** In a code of format one, the bits that do not say which parameter is meant. */
    private static final int ERROR_BITS = 0x0BF;

    /** ASYMMETRIC, VALUE, KEY_SIZE, TYPE, SCHEME and CURVE. */
    private static final Set<Integer> UNSUPPORTED = Set.of(0x081, 0x084, 0x087, 0x08A, 0x092, 0x0A6);

    private final String remedy;
    private final int responseCode;

    TpmRefusal(String problem, String remedy) {
        this(problem, remedy, 0);
    }

    private TpmRefusal(String problem, String remedy, int responseCode) {
        super(problem);
        this.remedy = remedy;
        this.responseCode = responseCode;
    }

    static TpmRefusal of(int command, int responseCode) {
        String problem = String.format("it refused command 0x%x with response code 0x%x", command, responseCode);
        return new TpmRefusal(problem, remedyFor(responseCode), responseCode);
    }

    String remedy() {
        return remedy;
    }

    /** Whether this is how a TPM refuses a template whose algorithm or curve it lacks. */
    boolean isOfAlgorithm() {
        return UNSUPPORTED.contains(responseCode & ERROR_BITS);
    }

    boolean isOfPassword() {
        return responseCode == RC_BAD_AUTH_OF_FIRST_SESSION;
    }

    private static String remedyFor(int responseCode) {
        return switch (responseCode) {
            case RC_BAD_TAG -> "Use a TPM 2.0; swtpm needs --tpm2.";
            case RC_INITIALIZE, RC_FAILURE ->
                "The TPM is not started, or has failed. Reboot, or run swtpm with --flags not-need-init,startup-clear.";
            case RC_BAD_AUTH_OF_FIRST_SESSION ->
                "If the endorsement hierarchy has a password, give it in the environment variable "
                        + EndorsementPassword.VARIABLE + ". If it has none, leave that unset.";
            default -> String.format("Run tpm2_rc_decode 0x%x for the meaning of the code.", responseCode);
        };
    }
}
