package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.link.RefusedException;
import dev.sporf.internal.measurement.ImaUnreadableException;
import dev.sporf.internal.root.TpmUnavailableException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains, in place of a stack trace, why Sporf could not start. */
final class SporfFailureAnalyzer extends AbstractFailureAnalyzer<SporfLifecycle.StartFailure> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, SporfLifecycle.StartFailure failure) {
        return new FailureAnalysis("Sporf cannot start. " + failure.getMessage(), action(failure), failure);
    }

    private static String action(SporfLifecycle.StartFailure failure) {
        if (failure.getCause() instanceof TpmUnavailableException tpm) {
            return tpm.remedy() + "\nThe TPM is named by sporf.tpm.device. Sporf never falls back from it by itself.";
        }
        if (failure.getCause() instanceof ImaUnreadableException ima) {
            return ima.remedy() + "\nThe list is named by sporf.ima.log.";
        }
        if (failure.getCause() instanceof RefusedException) {
            return "Check sporf.daemon.socket, sporf.daemon.user and sporf.keys.scheme, and the daemon's own options.";
        }
        return "Check sporf.time.url, sporf.state-dir, sporf.tpm.device and sporf.ima.log.";
    }
}
