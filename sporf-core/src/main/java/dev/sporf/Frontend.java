package dev.sporf;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.policy.PolicyWatch;
import dev.sporf.internal.servlet.AllowedOrigins;
import dev.sporf.internal.servlet.Door;
import dev.sporf.internal.servlet.proofs.ProofEndpoint;
import dev.sporf.internal.servlet.stream.OpenStreams;
import dev.sporf.internal.sources.SourceRelay;
import dev.sporf.internal.statics.StaticProofs;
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
        Puzzles puzzles,
        PolicyWatch policy,
        ProofEndpoint proofs) {
    static Frontend of(SporfSettings settings, Backend backend) throws IOException {
        Linger linger = new Linger(settings.web().linger());
        AllowedOrigins origins = new AllowedOrigins();
        Puzzles puzzles = Puzzles.of(settings, backend);
        Proofs proofs = StaticProofs.before(backend.proofs(), backend.staticContent());
        return new Frontend(
                settings,
                backend,
                new Door(settings.web().onFailure() == OnFailure.UNSIGNED),
                new Gate(backend.signer()),
                linger,
                origins,
                new OpenStreams(settings.web().heartbeat()),
                puzzles,
                new PolicyWatch(settings.web().policyFile(), settings.root().clock()),
                new ProofEndpoint(
                        request -> puzzles.before(linger.watching(SourceRelay.before(proofs, request)), request),
                        origins,
                        settings.epochs().maxWaiting()));
    }
}
