package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.internal.settings.Settings;
import java.time.Duration;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.server.Shutdown;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;

/** Drains ahead of Boot's graceful shutdown, whose first step closes the socket that clients fetch proofs from. */
final class SporfDrain implements SmartLifecycle {
    // Boot closes the socket at DEFAULT_PHASE - 1024, and a management port after that. Phases stop in reverse.
    private static final int ABOVE_WEB_SERVER = DEFAULT_PHASE - 512;

    private final Sporf sporf;
    private final Duration grace;

    SporfDrain(Sporf sporf, Environment environment) {
        this.sporf = sporf;
        this.grace = grace(Binder.get(environment));
    }

    static Duration grace(Binder properties) {
        return properties.bind(Settings.DRAIN_TIMEOUT.name(), Duration.class).orElseGet(() -> springsGrace(properties));
    }

    private static Duration springsGrace(Binder properties) {
        if (properties.bind("server.shutdown", Shutdown.class).orElse(Shutdown.GRACEFUL) == Shutdown.IMMEDIATE) {
            return Duration.ZERO;
        }
        return properties
                .bindOrCreate("spring.lifecycle", LifecycleProperties.class)
                .getTimeoutPerShutdownPhase();
    }

    /** {@link SporfLifecycle} has started it. */
    @Override
    public void start() {}

    @Override
    public void stop() {
        sporf.drain(grace);
    }

    @Override
    public boolean isRunning() {
        return sporf.isRunning();
    }

    /** Overrides a method of Spring 7, whose pause leaves the web server up. */
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return ABOVE_WEB_SERVER;
    }
}
