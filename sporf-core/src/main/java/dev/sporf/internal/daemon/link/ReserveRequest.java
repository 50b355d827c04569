package dev.sporf.internal.daemon.link;

import java.util.Optional;

/** Asks for a one-time key, of this lease if it has one left. */
public record ReserveRequest(Optional<String> lease, boolean mayWait) {
    /** No lease has a longer token. */
    public static final int MAX_LEASE_LENGTH = 64;

    public ReserveRequest {
        lease = lease.filter(token -> token.length() <= MAX_LEASE_LENGTH);
    }

    public static ReserveRequest read(Cursor in) {
        return new ReserveRequest(in.optional(Cursor::text), in.flag());
    }

    public byte[] toBytes() {
        return new Payload().optional(lease, Payload::text).flag(mayWait).toArray();
    }
}
