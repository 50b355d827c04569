package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.ClientKey;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to answer a server that is under pressure. */
final class PuzzleOptions {
    @Option(
            names = "--max-puzzle-bits",
            paramLabel = "BITS",
            description = "The hardest puzzle to solve for a busy server: ${DEFAULT-VALUE} by default. Each bit doubles"
                    + " the work.")
    int maxBits = PuzzleSolver.DEFAULT_MAX_BITS;

    @Option(
            names = "--client-key",
            paramLabel = "FILE",
            description = "Sign the puzzles of the URL's origin with this key, which client-key makes.")
    @Nullable
    Path keyFile;

    private Optional<FvdsPrivateKey> key = Optional.empty();

    static FvdsPrivateKey readKey(Path file) {
        try {
            return ClientKeyFiles.readPrivate(Inputs.file("the client key", file, ClientKeyFiles.MAX_SIZE));
        } catch (MalformedException e) {
            throw Failure.cannot("read the client key", file, e);
        }
    }

    /** For a server that is not to see the key. */
    PuzzleSolver anonymous() {
        if (maxBits < 0 || maxBits > Challenge.MAX_BITS) {
            throw Failure.usage("--max-puzzle-bits must be from 0 to " + Challenge.MAX_BITS);
        }
        return PuzzleSolver.DEFAULT.upTo(maxBits);
    }

    PuzzleSolver solver(URI server) {
        PuzzleSolver anonymous = anonymous();
        return key().map(own -> anonymous.with(server, own)).orElse(anonymous);
    }

    void configure(SporfClient.Builder client, URI server) {
        client.maxPuzzleBits(anonymous().maxBits());
        clientKey().ifPresent(own -> client.clientKey(server, own));
    }

    Optional<ClientKey> clientKey() {
        return key().map(own -> ClientKey.parse(ClientKeyFiles.writePrivate(own)));
    }

    // Once, since it may be a pipe.
    private Optional<FvdsPrivateKey> key() {
        if (key.isEmpty() && keyFile != null) {
            key = Optional.of(readKey(keyFile));
        }
        return key;
    }
}
