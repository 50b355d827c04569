package dev.sporf.verifier;

import dev.sporf.testing.TestData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The protocol's test vectors. */
final class Vectors {
    static final Path DIRECTORY = TestData.root().resolve("sporf-verifier/src/test/vectors");

    private Vectors() {}

    static Policy policy() {
        try {
            return Policy.read(DIRECTORY.resolve("policy.json"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String text(String file) {
        try {
            return Files.readString(DIRECTORY.resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path receipt(String name) {
        return DIRECTORY.resolve("receipts/" + name + ".json");
    }

    /** Each receipt's verdict or reason. */
    static Map<String, String> expected() {
        Map<String, String> expected = new LinkedHashMap<>();
        TestData.json(DIRECTORY.resolve("expected.json")).fields().forEach((name, is) -> expected.put(name, is.text()));
        return expected;
    }

    /** The verdict, or the reason of a rejection. */
    static String judge(Verifier verifier, String receipt) {
        try {
            return verifier.verify(Receipt.parse(receipt), State.PROVISIONAL)
                    .state()
                    .toString();
        } catch (VerificationException e) {
            return e.verdict().reason().map(Reason::toString).orElse("unavailable");
        }
    }
}
