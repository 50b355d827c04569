package dev.sporf;

import dev.sporf.internal.machine.root.KeyTemplates;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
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
        @Nullable String bootLog,
        boolean enrolment,
        List<URI> timeUrls,
        Clock clock) {
    static RootSettings of(Values values, Clock clock) {
        return new RootSettings(
                values.find(Settings.TPM_DEVICE),
                new KeyTemplates(values.find(Settings.WEB_TEMPLATE), values.find(Settings.TIME_TEMPLATE)),
                values.get(Settings.STATE_DIR),
                values.find(Settings.IMA_LOG),
                values.find(Settings.BOOT_LOG),
                values.get(Settings.ENROLMENT),
                values.get(Settings.TIME_URL).stream().map(URI::create).toList(),
                clock);
    }
}
