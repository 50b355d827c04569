package dev.sporf;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How requests are answered, and how a server stops. */
record WebSettings(
        long maxBodySize,
        OnFailure onFailure,
        @Nullable URI publicUrl,
        Duration heartbeat,
        Duration drainTimeout,
        Duration linger) {
    WebSettings {
        SettingChecks.range("sporf.max-body-size", maxBodySize, 1, 1 << 30);
        SettingChecks.url("sporf.public-url", publicUrl);
        SettingChecks.duration("sporf.streams.heartbeat", heartbeat, Duration.ofMillis(10));
        SettingChecks.duration("sporf.drain-timeout", drainTimeout, Duration.ZERO);
        SettingChecks.duration("sporf.proofs.linger", linger, Duration.ZERO);
    }
}
