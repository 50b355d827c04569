package dev.sporf.spring.autoconfigure;

import dev.sporf.StartException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains, in place of a stack trace, why Sporf could not start. */
final class SporfFailureAnalyzer extends AbstractFailureAnalyzer<StartException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, StartException failure) {
        return new FailureAnalysis("Sporf cannot start. " + failure.getMessage(), failure.remedy(), failure);
    }
}
