package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Optional;

/**
 * An application's first words. The daemon replies with how long a request may wait for a one-time key.
 *
 * @param scheme the one that the application has made room for in its headers
 * @param store the name of the shared store that the application can reach
 */
public record Hello(Purpose purpose, String scheme, Optional<String> store) {
    /** Raised with every change to any message. */
    static final int VERSION = 2;

    /** An application has a connection for each, so that strangers' requests for proofs delay no signature. */
    public enum Purpose {
        SIGNING,
        PROOFS
    }

    public static Hello read(Cursor in) {
        int version = in.integer();
        if (version != VERSION) {
            throw new MalformedException("the application speaks version " + version + " and the daemon version "
                    + VERSION + "; take both from one release of Sporf");
        }
        return new Hello(in.constant(Purpose.class), in.text(), in.optional(Cursor::text));
    }

    public byte[] toBytes() {
        return new Payload()
                .integer(VERSION)
                .text(purpose.name())
                .text(scheme)
                .optional(store, Payload::text)
                .toArray();
    }
}
