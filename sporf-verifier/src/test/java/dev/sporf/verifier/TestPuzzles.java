package dev.sporf.verifier;

import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** Puzzles of any difficulty, and what the shared vectors have of use to a client. */
public final class TestPuzzles {
    private static final JsonValue VECTORS = read();

    public static final String PRIVATE_KEY = VECTORS.get("privateKey").text();
    public static final String PUBLIC_KEY = VECTORS.get("publicKey").text();

    private TestPuzzles() {}

    static String of(int bits) {
        return new Challenger(new byte[32]).issue(new byte[0], 0, bits).field();
    }

    static List<String> malformed() {
        return VECTORS.get("malformedPuzzles").list(JsonValue::text);
    }

    private static JsonValue read() {
        try {
            return Json.parse(Files.readAllBytes(TestData.root().resolve("sporf-core/src/test/vectors/puzzles.json")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
