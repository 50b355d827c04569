package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.Relay;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * How a proxy works.
 *
 * @param upstream the server, with its context path
 * @param port on loopback; 0 for any
 * @param client gives the one whose policy is in force
 * @param puzzles for the proofs that a page asks for itself
 * @param subject the only user for whom a response may be made
 * @param maxBodySize of a request, in bytes, and of a proof
 */
public record ProxySettings(
        URI upstream,
        int port,
        Supplier<SporfClient> client,
        PuzzleSolver puzzles,
        State until,
        Optional<String> subject,
        int maxBodySize,
        Consumer<String> notes,
        Consumer<String> warnings) {
    Relay relay() {
        return client.get().relay();
    }
}
