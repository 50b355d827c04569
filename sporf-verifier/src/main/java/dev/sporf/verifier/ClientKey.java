package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A known client's private FVDS key, as the command line's {@code client-key} makes it. A server that lists it keeps a
 * share of its capacity for such clients. Immutable.
 */
public final class ClientKey {
    private final FvdsPrivateKey key;

    private ClientKey(byte[] saved) {
        this.key = ClientKeyFiles.readPrivate(saved);
    }

    /**
     * Reads a key file, in UTF-8 or UTF-16.
     *
     * @throws IOException if it cannot be read or holds no private key; the message names the file and the line
     */
    public static ClientKey read(Path file) throws IOException {
        try {
            return new ClientKey(UserFiles.read(file, ClientKeyFiles.MAX_SIZE));
        } catch (MalformedException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    /**
     * Reads a key file's text, as from a store of secrets.
     *
     * @throws IllegalArgumentException if it holds no private key
     */
    public static ClientKey parse(String text) {
        try {
            return new ClientKey(text.getBytes(UTF_8));
        } catch (MalformedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    FvdsPrivateKey key() {
        return key;
    }
}
