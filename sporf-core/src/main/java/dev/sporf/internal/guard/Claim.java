package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.puzzle.Challenger;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import org.jspecify.annotations.Nullable;

/** A request, as far as a challenge is tied to it. */
public record Claim(
        PuzzleTarget target,
        @Nullable String nonce,
        @Nullable String contentDigest) {
    /** Whether carrying it out twice does no harm. */
    boolean isSafe() {
        return target.method().equals("GET") || target.method().equals("HEAD");
    }

    /** With the nonce in it, a true challenge shows that this very request was refused. */
    byte[] clientId() {
        return isSafe() ? Challenger.clientId(target, null, null) : Challenger.clientId(target, nonce, contentDigest);
    }
}
