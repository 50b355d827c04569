package dev.sporf.internal.machine.measurement;

import java.io.IOException;

/** A log would hold a digest from which a password can be guessed. The message says what to do, and holds no value. */
public final class ExposedPasswordException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String remedy;

    ExposedPasswordException(String problem, String remedy) {
        super(problem + " " + remedy);
        this.problem = problem;
        this.remedy = remedy;
    }

    public String problem() {
        return problem;
    }

    /** What the operator can do about it, in whole sentences. */
    public String remedy() {
        return remedy;
    }
}
