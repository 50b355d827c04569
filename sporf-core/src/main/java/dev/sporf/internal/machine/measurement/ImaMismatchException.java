package dev.sporf.internal.machine.measurement;

import java.io.IOException;

/** The IMA list can be read and PCR 10 is in use, but no part of the one replays to the other. */
public final class ImaMismatchException extends IOException {
    private static final long serialVersionUID = 1L;

    ImaMismatchException(String message) {
        super(message);
    }
}
