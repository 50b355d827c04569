package dev.sporf.benchmarks.gatling;

/** Ends a run, with a message that says all that the user needs. */
final class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    RunFailure(String message) {
        super(message);
    }

    RunFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
