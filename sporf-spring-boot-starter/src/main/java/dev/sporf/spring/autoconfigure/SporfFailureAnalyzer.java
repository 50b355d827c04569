package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.machine.measurement.ExposedPasswordException;
import dev.sporf.internal.machine.measurement.ImaUnreadableException;
import dev.sporf.internal.machine.root.TpmUnavailableException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains, in place of a stack trace, why Sporf could not start. */
final class SporfFailureAnalyzer extends AbstractFailureAnalyzer<Exception> {
    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, Exception any) {
        // The class path is measured when the bean is made, before anything starts.
        ExposedPasswordException password = findCause(rootFailure, ExposedPasswordException.class);
        if (password != null) {
            return new FailureAnalysis("Sporf cannot start. " + password.problem(), password.remedy(), password);
        }
        SporfLifecycle.StartFailure failure = findCause(rootFailure, SporfLifecycle.StartFailure.class);
        if (failure == null) {
            return null;
        }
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
