package dev.sporf.internal.protocol.puzzle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The vectors, which a separate implementation made, and their key, which spares tests the making of one. */
public final class PuzzleVectors {
    static final JsonValue ALL = read();

    public static final String PRIVATE_FILE = ALL.get("privateKey").text();
    public static final String PUBLIC_FILE = ALL.get("publicKey").text();
    public static final FvdsPrivateKey KEY = ClientKeyFiles.readPrivate(PRIVATE_FILE.getBytes(UTF_8));

    private PuzzleVectors() {}

    private static JsonValue read() {
        try {
            return Json.parse(Files.readAllBytes(Path.of("src/test/vectors/puzzles.json")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
