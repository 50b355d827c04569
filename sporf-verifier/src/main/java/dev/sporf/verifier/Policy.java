package dev.sporf.verifier;

import dev.sporf.internal.wire.MalformedException;
import dev.sporf.verifier.internal.file.UserFiles;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** The machines that a verifier trusts, and the states that it accepts them in. Immutable. */
public final class Policy {
    private final PolicyDocument document;

    private Policy(PolicyDocument document) {
        this.document = document;
    }

    /**
     * Reads a policy file, in UTF-8 or UTF-16.
     *
     * @throws IOException if it cannot be read or is not a policy; the message names the file, the field and its line
     */
    public static Policy read(Path file) throws IOException {
        try {
            return new Policy(PolicyReader.read(UserFiles.read(file, PolicyReader.MAX_BYTES)));
        } catch (MalformedException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    /**
     * Reads a policy's JSON.
     *
     * @throws IllegalArgumentException if it is not a policy; the message names the field and its line
     */
    public static Policy parse(String json) {
        try {
            return new Policy(PolicyReader.read(json));
        } catch (MalformedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** How old a response or a proof may be, and how long a proof is waited for. */
    public Duration maxAge() {
        return Duration.ofSeconds(document.maxAgeSeconds());
    }

    PolicyDocument document() {
        return document;
    }
}
