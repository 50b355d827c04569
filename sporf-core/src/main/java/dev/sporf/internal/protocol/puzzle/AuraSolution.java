package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Mgf;
import java.security.SecureRandom;

/** Aura's puzzle: {@code H_256("aura", tag, nonce, clientNonce, X)} starts with {@code Q} zero bits. */
public record AuraSolution(Challenge challenge, Bytes clientNonce, long x) implements Solution {
    static final String KEY = "aura";

    private static final int NONCE_LENGTH = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Takes about {@code 2^bits} hashes, so cap {@link Challenge#bits()} first. */
    public static AuraSolution solve(Challenge challenge) throws InterruptedException {
        byte[] clientNonce = new byte[NONCE_LENGTH];
        RANDOM.nextBytes(clientNonce);
        return solve(challenge, Bytes.of(clientNonce));
    }

    static AuraSolution solve(Challenge challenge, Bytes clientNonce) throws InterruptedException {
        long x = trials(challenge, clientNonce).search(hash -> meets(challenge, hash));
        return new AuraSolution(challenge, clientNonce, x);
    }

    static AuraSolution decode(Challenge challenge, byte[] encoded) {
        byte[][] fields = Enc.split(encoded, "the solution", NONCE_LENGTH, Long.BYTES);
        return new AuraSolution(challenge, Bytes.of(fields[0]), Enc.u64(fields[1]));
    }

    /** Costs one hash. */
    public boolean solves() {
        return meets(challenge, trials(challenge, clientNonce).hash(x));
    }

    @Override
    public String field() {
        return challenge.field() + ", " + PuzzleFields.member(KEY, Mgf.enc(clientNonce.toArray(), Enc.u64(x)));
    }

    // The tag stands for Aura's client identity: it is the server's name for the request.
    private static Trials trials(Challenge challenge, Bytes clientNonce) {
        return new Trials(
                Enc.label(KEY), challenge.tag().toArray(), challenge.nonce().toArray(), clientNonce.toArray());
    }

    private static boolean meets(Challenge challenge, byte[] hash) {
        return Long.numberOfLeadingZeros(Enc.u64(hash)) >= challenge.bits();
    }
}
