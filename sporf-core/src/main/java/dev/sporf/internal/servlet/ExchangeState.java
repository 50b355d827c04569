package dev.sporf.internal.servlet;

/**
 * How far an exchange has come with its answer. An event that the diagram does not show for a phase changes nothing,
 * since a handler, a time-out and the container may each be too late. Safe for any number of threads.
 *
 * <pre>{@code
 * UNDECIDED --DECIDE--> PASSING
 *                        |   ^
 *                   HOLD |   | PASS
 *                        v   |
 *   +-- held ------------------------------------+
 *   |           --FLUSH-->                       |--LEAVE--> LEFT
 *   |  HOLDING             FLUSHED --END-> WHOLE |<--HOLD---
 *   |     |     <--RESET--                   ^   |
 *   |     +---------------END----------------+   |--STREAM--> STREAMING
 *   +--------------------------------------------+
 *         | TAKE                             | TAKE, from WHOLE
 *         v                                  v
 *       TAKEN -------------END-----------> CLOSED
 * }</pre>
 *
 * <p>{@code HOLD} also starts a held answer over. Who may act meanwhile is a matter of the {@link Turn}.
 */
final class ExchangeState {
    enum Phase {
        /** The route is not yet known to be signed. Bytes pass. */
        UNDECIDED,
        /** Bytes pass, unsigned. */
        PASSING,
        HOLDING,
        /** Held, where a container would have committed the response. */
        FLUSHED,
        /** Held, and the handler has ended the body: by closing it, or by writing the length that it stated. */
        WHOLE,
        /** The container is to answer with an error page, which will get a body of its own. */
        LEFT,
        /** The head has been signed, and events follow it. */
        STREAMING,
        /** The body has been taken to be signed. A write throws, which is what stops an endless writer. */
        TAKEN,
        /** Taken, and ended by its handler. A write is dropped, as after any close. */
        CLOSED;

        boolean isPassing() {
            return this == UNDECIDED || this == PASSING;
        }

        boolean isHeld() {
            return this == HOLDING || this == FLUSHED || this == WHOLE;
        }

        /** Whether it is held, and takes more bytes. */
        boolean isOpen() {
            return this == HOLDING || this == FLUSHED;
        }

        Phase after(Event event) {
            return switch (event) {
                case DECIDE -> this == UNDECIDED ? PASSING : this;
                case HOLD -> this == PASSING || this == LEFT || isHeld() ? HOLDING : this;
                case FLUSH -> this == HOLDING ? FLUSHED : this;
                case RESET -> this == FLUSHED ? HOLDING : this;
                case END -> isOpen() ? WHOLE : this == TAKEN ? CLOSED : this;
                case PASS -> isHeld() ? PASSING : this;
                case LEAVE -> isHeld() ? LEFT : this;
                case STREAM -> isHeld() ? STREAMING : this;
                case TAKE -> isOpen() ? TAKEN : this == WHOLE ? CLOSED : this;
            };
        }
    }

    enum Event {
        DECIDE,
        HOLD,
        FLUSH,
        RESET,
        END,
        PASS,
        LEAVE,
        STREAM,
        TAKE
    }

    private volatile Phase phase = Phase.UNDECIDED;
    private volatile boolean cutShort;
    /** Whether something has been written or reset since the time-out, by whoever answers it. */
    private boolean replaced;

    Phase phase() {
        return phase;
    }

    /** Returns the phase that the event found. */
    synchronized Phase on(Event event) {
        Phase before = phase;
        phase = before.after(event);
        if (event == Event.HOLD || event == Event.RESET) {
            cutShort = false;
            replaced |= event == Event.RESET;
        }
        return before;
    }

    /** Whether a time-out has left only a part of the handler's body, which must not be signed as if it were all. */
    boolean isCutShort() {
        return cutShort;
    }

    synchronized void timedOut() {
        cutShort = phase == Phase.FLUSHED;
        replaced = false;
    }

    /** Bytes have been kept. An answer to a time-out replaces only what a client would not yet have had. */
    synchronized void wrote() {
        replaced = true;
        if (cutShort && phase == Phase.HOLDING) {
            cutShort = false;
        }
    }

    /** A handler that has outlived its time-out had more to say. */
    synchronized void wroteTooLate() {
        cutShort |= !replaced && phase != Phase.WHOLE;
    }
}
