package dev.sporf.benchmarks.gatling;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.benchmarks.server.RsaClients;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.internal.protocol.puzzle.ClientKeyFiles;
import dev.sporf.internal.protocol.puzzle.FvdsPrivateKey;
import dev.sporf.internal.protocol.puzzle.FvdsSolution;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.wire.Bytes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** The clients' keys, and the solutions that they send. It knows the server's secret, as another node would. */
final class Payments {
    static final String ROUTE = "/signed";
    static final int BITS = 12;

    private static final Path KNOWN_CLIENTS = Path.of("benchmarks/target/known-clients");

    /** How a client shows who it is: the paper's three columns. */
    enum Identity {
        NONE,
        RSA,
        FVDS
    }

    private final String secret = UUID.randomUUID().toString();
    private final FvdsPrivateKey key = FvdsPrivateKey.generate();
    private final Challenger challenger = new Challenger(secret.getBytes(US_ASCII));
    private final KeyPair rsa;
    private final String rsaSignature;
    private final PuzzleTarget target;

    Payments(String serverUrl) throws IOException, GeneralSecurityException {
        target = new PuzzleTarget("GET", URI.create(serverUrl).getAuthority(), ROUTE, "?");
        Files.writeString(KNOWN_CLIENTS, ClientKeyFiles.writePublic(key.publicKey(), "gatling"));
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(key.publicKey().modulus().bitLength());
        rsa = generator.generateKeyPair();
        Signature signer = Signature.getInstance(RsaClients.ALGORITHM);
        signer.initSign(rsa.getPrivate());
        signer.update(ROUTE.getBytes(US_ASCII));
        rsaSignature = Base64.getEncoder().encodeToString(signer.sign());
    }

    String serverOptions() {
        return String.join(
                " ",
                "--sporf.puzzles.secret=" + secret,
                "--sporf.puzzles.min-bits=" + BITS,
                "--sporf.puzzles.known-clients=" + KNOWN_CLIENTS,
                "--" + RsaClients.PROPERTY + "="
                        + Base64.getEncoder().encodeToString(rsa.getPublic().getEncoded()));
    }

    String rsaSignature() {
        return rsaSignature;
    }

    String solve(Identity identity, Challenge challenge) {
        try {
            return identity == Identity.FVDS
                    ? FvdsSolution.solve(challenge, target, key).field()
                    : AuraSolution.solve(challenge).field();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure("Interrupted while solving", e);
        }
    }

    /** Solves ahead, since the paper's clients had machines of their own. */
    List<String> solveAhead(Identity identity, int bits, int count) {
        return IntStream.range(0, count)
                .parallel()
                .mapToObj(i -> solve(identity, challenge(challenger, bits)))
                .toList();
    }

    /** A true challenge with a wrong {@code X}, which is checked furthest before it is refused. */
    String wrong(Identity identity) {
        Challenge challenge = challenge(challenger, BITS);
        return identity == Identity.FVDS ? wrongSignature(challenge) : wrongSolution(challenge);
    }

    /** A made-up challenge, which costs the server a new one. */
    String forged(Identity identity) {
        Challenge challenge = challenge(new Challenger(new byte[1]), BITS);
        return identity == Identity.FVDS ? wrongSignature(challenge) : wrongSolution(challenge);
    }

    private String wrongSignature(Challenge challenge) {
        Bytes modulus = key.publicKey().encoded();
        for (long x = 0; ; x++) {
            FvdsSolution guess = new FvdsSolution(challenge, modulus, x, key.sign(modulus));
            if (guess.solvedDigest(target).isEmpty()) {
                return guess.field();
            }
        }
    }

    private static String wrongSolution(Challenge challenge) {
        for (long x = 0; ; x++) {
            AuraSolution guess = new AuraSolution(challenge, Bytes.of(new byte[16]), x);
            if (!guess.solves()) {
                return guess.field();
            }
        }
    }

    private Challenge challenge(Challenger by, int bits) {
        long expiry = Instant.now().plusSeconds(3600).getEpochSecond();
        return by.issue(Challenger.clientId(target, null, null), expiry, bits);
    }
}
