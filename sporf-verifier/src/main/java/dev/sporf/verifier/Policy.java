package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The machines that a verifier trusts, and the states that it accepts them in. Immutable. */
public final class Policy implements PolicySource {
    private final PolicyDocument document;
    private final Optional<SignedPolicy> signed;

    /** Of the bytes that it was read from, if it came unsigned. */
    private final Optional<Hash> digest;

    private Policy(PolicyDocument document) {
        this(document, PolicyWriter.write(document));
    }

    private Policy(PolicyDocument document, byte[] saved) {
        this.document = document;
        this.signed = Optional.empty();
        this.digest = Optional.of(Sha256.of(saved));
    }

    Policy(SignedPolicy signed) {
        this(signed, signed.policy());
    }

    /** @param document the signed one, with later revocations */
    Policy(SignedPolicy signed, PolicyDocument document) {
        this.document = document;
        this.signed = Optional.of(signed);
        this.digest = Optional.empty();
    }

    /**
     * Reads a policy file, in UTF-8 or UTF-16.
     *
     * @throws IOException if it cannot be read or is not a policy; the message names the file, the field and its line
     */
    public static Policy read(Path file) throws IOException {
        try {
            byte[] saved = UserFiles.read(file, PolicyReader.MAX_BYTES);
            return new Policy(PolicyReader.read(saved), saved);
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
            return new Policy(PolicyReader.read(json), json.getBytes(UTF_8));
        } catch (MalformedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /**
     * Trusts whichever server answers at this URL to speak for that origin, with the time authority that it uses and
     * whatever they run now. It is for tests and development: it accepts the software root and code that nothing
     * measures, and nothing shows that the right server answered. In production, use a policy that the command line's
     * {@code enroll} wrote and someone reviewed.
     *
     * @param server the application's URL, with its context path
     * @throws VerificationException if it does not answer, or its quotes and logs do not hold together
     * @throws IllegalArgumentException if that is not an absolute http or https URL
     */
    public static Policy trustOnFirstUse(URI server) throws VerificationException {
        return trustOnFirstUse(server, Map.of());
    }

    /**
     * As {@link #trustOnFirstUse(URI)}, for a server with {@code sporf.proofs.access=application}.
     *
     * @param proofCredentials the header fields to send to it
     */
    public static Policy trustOnFirstUse(URI server, Map<String, String> proofCredentials)
            throws VerificationException {
        return new Policy(FirstUse.enrol(server, proofCredentials));
    }

    /**
     * This policy, with each of its servers allowed to speak for any origin, and so for the others. It is for a test
     * that reaches a server at another address than the one that it was trusted at.
     */
    public Policy withAnyOrigin() {
        return new Policy(document.withMachines(
                document.machines().stream().map(Machine::withAnyOrigin).toList()));
    }

    /** How old a response or a proof may be, and how long a proof is waited for. */
    public Duration maxAge() {
        return Duration.ofSeconds(document.maxAgeSeconds());
    }

    /** This policy as {@code enroll} writes it, for {@link #parse}, a file or {@code sporf.js}. */
    public String toJson() {
        return new String(PolicyWriter.write(document), UTF_8);
    }

    /** This policy, always. */
    @Override
    public Policy current() {
        return this;
    }

    /** Its place among those that its publishers have signed; empty if it came unsigned. */
    public Optional<Long> sequence() {
        return signed.map(SignedPolicy::sequence);
    }

    /** When a signed policy expires; empty for an unsigned one, which never does. */
    public Optional<Instant> expires() {
        return signed.map(policy -> policy.term().expires());
    }

    /** Whether what has passed under that one needs no new look. To compare their contents would cost as much. */
    @SuppressWarnings("ReferenceEquality")
    boolean isSameAs(Policy other) {
        return document == other.document;
    }

    Optional<SignedPolicy> signed() {
        return signed;
    }

    Optional<Hash> digest() {
        return digest;
    }

    PolicyDocument document() {
        return document;
    }
}
