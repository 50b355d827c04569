package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import java.time.Duration;

/**
 * A static tree to enter. The daemon makes the leaf and dates it.
 *
 * @param age how long ago the files were scanned, which can only make the leaf older
 */
public record StaticRequest(long size, Hash root, Duration age) {
    /** The leaf's date, and the seal of that one leaf. */
    public record Reply(long currentAt, Seal seal) {
        public static Reply read(Cursor in) {
            return new Reply(in.number(), Seal.read(Json.parse(in.bytes())));
        }

        public byte[] toBytes() {
            return new Payload()
                    .number(currentAt)
                    .bytes(Json.write(seal.toJson()))
                    .toArray();
        }
    }

    public static StaticRequest read(Cursor in) {
        return new StaticRequest(in.number(), in.hash(), in.duration());
    }

    public byte[] toBytes() {
        return new Payload().number(size).hash(root).duration(age).toArray();
    }
}
