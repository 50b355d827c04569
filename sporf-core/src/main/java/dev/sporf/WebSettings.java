package dev.sporf;

import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How requests are answered, and how a server stops. */
record WebSettings(
        long maxBodySize,
        OnFailure onFailure,
        @Nullable URI publicUrl,
        Duration heartbeat,
        Duration drainTimeout,
        Duration linger,
        @Nullable Path policyFile) {
    static WebSettings of(Values values) {
        return new WebSettings(
                values.get(Settings.MAX_BODY_SIZE),
                OnFailure.valueOf(values.get(Settings.ON_FAILURE).toUpperCase(Locale.ROOT)),
                values.find(Settings.PUBLIC_URL),
                values.get(Settings.HEARTBEAT),
                values.get(Settings.DRAIN_TIMEOUT),
                values.get(Settings.LINGER),
                values.find(Settings.POLICY_FILE));
    }
}
