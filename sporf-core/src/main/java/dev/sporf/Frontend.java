package dev.sporf;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.servlet.AllowedOrigins;
import dev.sporf.internal.servlet.Door;
import dev.sporf.internal.servlet.OpenStreams;
import java.io.IOException;

/** What stays in the application's process wherever the keys are. It outlasts a stop, so that filters keep working. */
record Frontend(
        SporfSettings settings,
        Backend backend,
        Door door,
        Gate gate,
        Linger linger,
        AllowedOrigins origins,
        OpenStreams streams,
        Puzzles puzzles) {
    static Frontend of(SporfSettings settings, Backend backend) throws IOException {
        return new Frontend(
                settings,
                backend,
                new Door(settings.web().onFailure() == OnFailure.UNSIGNED),
                new Gate(backend.signatory()),
                new Linger(settings.web().linger()),
                new AllowedOrigins(),
                new OpenStreams(settings.web().heartbeat()),
                Puzzles.of(settings, backend));
    }
}
