package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;

/** Why a request is turned away. A wrong solution gets 403, since after a 400 containers close the connection. */
public enum Denial implements Standing {
    UNPAID(
            429,
            "The server is under load, and the request was not carried out. Solve the puzzle in Sporf-Puzzle and repeat"
                    + " the request with Sporf-Solution, as Sporf's clients do by themselves, or try again later."),
    NO_ROOM(503, "What room is left is reserved for known clients. The request was not carried out. Try again later."),
    MALFORMED(400, "Sporf-Solution does not parse. The request was not carried out."),
    UNSOLVED(403, "Sporf-Solution does not solve its puzzle. If it is signed, check the server's sporf.public-url."),
    NOT_REPEATABLE(
            403,
            "The challenge in Sporf-Solution was not made for this request, has expired, or has been used. This"
                    + " request was not carried out, but an earlier copy may have been."),
    UNKNOWN_KEY(403, "The key in Sporf-Solution is not among this server's known clients."),
    BAD_SIGNATURE(403, "The signature in Sporf-Solution is wrong.");

    private final int status;

    @SuppressWarnings("ImmutableEnumChecker") // Only copies leave.
    private final byte[] document;

    Denial(int status, String detail) {
        this.status = status;
        this.document = Json.write(new Problem(status, detail).toJson());
    }

    public int status() {
        return status;
    }

    /** The problem document, written once, since a flood is answered with little else. */
    public byte[] document() {
        return document.clone();
    }

    /** Whether the same request may fare better later. */
    public boolean isTemporary() {
        return this == UNPAID || this == NO_ROOM;
    }
}
