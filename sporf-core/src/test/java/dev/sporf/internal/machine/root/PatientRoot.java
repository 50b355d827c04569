package dev.sporf.internal.machine.root;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** For a new JVM, whose first TPM operation also loads two libraries. On a busy machine that outlasts the usual limit. */
public final class PatientRoot {
    private PatientRoot() {}

    public static RootOfTrust open(String device, Path stateDir) throws IOException {
        return RootOfTrust.openTpm(device, stateDir, KeyTemplates.OWN, Duration.ofMinutes(1));
    }
}
