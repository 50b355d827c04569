package dev.sporf.verifier.internal.proxy;

import dev.sporf.verifier.Reason;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.io.IOException;
import java.util.concurrent.TimeoutException;

/** What a verdict means, in one sentence for someone who does not know the protocol. */
final class PlainWords {
    private PlainWords() {}

    static String of(BlockedException blocked) {
        if (blocked.outcome().isEmpty()) {
            return blocked.detail();
        }
        if (blocked.reason().isPresent()) {
            return of(blocked.reason().get());
        }
        return blocked.fetch().filter(PlainWords::isOutage).isPresent()
                ? "The server cannot be reached."
                : "The server's answer cannot be checked just now.";
    }

    static String of(Reason reason) {
        return switch (reason) {
            case MEASUREMENT_NOT_ALLOWED -> "The server has run code that your policy does not allow.";
            case MEASUREMENT_MISSING -> "The server lacks code that your policy requires.";
            case PCR_NOT_ALLOWED -> "The server booted in a way that your policy does not allow.";
            case UNKNOWN_MACHINE -> "A response came from a machine that your policy does not know.";
            case REVOKED -> "A response rests on a key that your policy has revoked.";
            case WRONG_ORIGIN -> "A response came from a machine that may not speak for this site.";
            case WRONG_RELEASE -> "The server runs another release than you asked for.";
            case UNSIGNED -> "A response came with no proof of where it is from.";
            case NOT_COVERED -> "A part of a response was not signed.";
            case NOT_INCLUDED -> "A response is not what the server attested.";
            case BAD_SIGNATURE, DIGEST_MISMATCH -> "A response was changed on its way, or made for another request.";
            case WRONG_REQUEST -> "A request was changed on its way to the server.";
            case WRONG_SUBJECT -> "A response was made for another user than you signed in as.";
            case STALE -> "A response was too old, or this computer's clock is wrong.";
            case EXPIRED -> "The server no longer has the proof of a response, as after a crash.";
            default -> "A response failed verification.";
        };
    }

    /** No answer came, or only that of a gateway or of a server that is stopping. */
    private static boolean isOutage(FetchException fetch) {
        Throwable cause = fetch.getCause();
        return (fetch.status() >= 502 && fetch.status() <= 504)
                || (cause instanceof IOException && !(cause instanceof FetchException))
                || cause instanceof TimeoutException;
    }
}
