package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Duration;
import java.util.Optional;

/**
 * A response to sign. It has the covered components alone: the daemon adds the time, the key and the tag's spelling.
 *
 * @param reservation the id of the request that reserved a key, if one did
 * @param patience how long to wait when no key is live
 */
public record SignRequest(String lines, String components, Tag tag, Optional<Integer> reservation, Duration patience) {
    /** Refuses anything but the lines of an RFC 9421 base, and the very list that names them. */
    public static SignRequest read(Cursor in) {
        String lines = in.latin1();
        String components = in.latin1();
        BaseLines.check(lines, components);
        Tag tag = Tag.find(in.latin1()).orElseThrow(() -> new MalformedException("a tag that is not the protocol's"));
        return new SignRequest(lines, components, tag, in.optional(Cursor::integer), in.duration());
    }

    public byte[] toBytes() {
        return new Payload()
                .latin1(lines)
                .latin1(components)
                .latin1(tag.toString())
                .optional(reservation, Payload::integer)
                .duration(patience)
                .toArray();
    }
}
