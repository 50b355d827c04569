package dev.sporf.spring.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops an application that is set up in a way that cannot work, and says what to change. */
final class SetupException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String remedy;

    SetupException(String problem, String remedy) {
        super(problem + " " + remedy);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Explains it in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<SetupException> {
        @Override
        protected FailureAnalysis analyze(Throwable rootFailure, SetupException failure) {
            return new FailureAnalysis("Sporf cannot start. " + failure.problem, failure.remedy, failure);
        }
    }
}
