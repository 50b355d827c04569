package dev.sporf;

import dev.sporf.internal.machine.root.KeyTemplates;
import dev.sporf.internal.protocol.proof.Standbys;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What quotes, what a quote covers, and where time comes from. */
record RootSettings(
        @Nullable String tpmDevice,
        KeyTemplates templates,
        Path stateDir,
        @Nullable String imaLog,
        boolean enrolment,
        List<URI> timeUrls,
        Clock clock) {
    RootSettings {
        SettingChecks.urls("sporf.time.url", timeUrls, Standbys.MAX_SERVERS);
        if (enrolment && tpmDevice == null) {
            throw new IllegalArgumentException(
                    "sporf.enrolment.enabled needs a TPM: set sporf.tpm.device, or switch enrolment off");
        }
        if (!templates.equals(KeyTemplates.OWN) && tpmDevice == null) {
            throw new IllegalArgumentException(
                    "sporf.tpm.web-template and sporf.tpm.time-template need a TPM: set sporf.tpm.device");
        }
    }
}
