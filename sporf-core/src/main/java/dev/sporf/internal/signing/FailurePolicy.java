package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.wire.Text;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of a response that cannot be signed, as {@code sporf.on-failure} says. */
public enum FailurePolicy {
    REFUSE,
    SEND_UNSIGNED;

    private static final Logger log = LoggerFactory.getLogger(FailurePolicy.class);

    /** Whether a request waits for a key, and is refused without one. Otherwise it goes unsigned at once. */
    public boolean insistsOnKey() {
        return this == REFUSE;
    }

    /** Whether an answer that no key could sign goes out as it is. If so, the log says why. */
    public boolean excuses(RequestFacts request, String cause) {
        if (this == REFUSE) {
            return false;
        }
        log.warn("Sending the answer to {} {} unsigned: {}", request.method(), Text.printable(request.path()), cause);
        return true;
    }

    public static void logUnsignable(RequestFacts request, String cause) {
        log.error("Cannot sign the answer to {} {}: {}", request.method(), Text.printable(request.path()), cause);
    }
}
