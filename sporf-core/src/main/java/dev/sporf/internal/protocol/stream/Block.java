package dev.sporf.internal.protocol.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * One signed block of a stream: an event, a comment, a heartbeat or the end marker.
 *
 * @param content the lines before the {@code sporf} line, each with its line feed
 * @param created in attested Unix seconds
 */
public record Block(Bytes content, long seq, long created, String keyId, long leaf, Bytes signature, boolean end) {
    static final String FIELD = "sporf:";

    private static final String PREFIX = FIELD + " ";
    private static final Pattern KEY_ID = Pattern.compile("[0-9a-f]{32}\\.[0-9]+");

    /** The hash that is signed for a block of content. */
    public static Hash baseOfEvent(Bytes streamId, long seq, long created, Hash content) {
        Encoder base = new Encoder().str("sporf-event-1").raw(streamId.toArray());
        return Sha256.of(base.u64(seq).u64(created).hash(content).toArray());
    }

    /** The hash that is signed for the end marker. It names the head, so that it ends one connection only. */
    public static Hash baseOfEnd(Hash headBase, long seq, long created) {
        Encoder base = new Encoder().str("sporf-end-1").hash(headBase);
        return Sha256.of(base.u64(seq).u64(created).toArray());
    }

    /** Reads a block that ends in its blank line. */
    public static Block parse(byte[] wire) {
        int end = wire.length - 2;
        if (end < 0 || wire[end] != '\n' || wire[end + 1] != '\n') {
            throw new MalformedException("expected a block that ends in a blank line");
        }
        int start = end;
        while (start > 0 && wire[start - 1] != '\n') {
            start--;
        }
        String line = new String(wire, start, end - start, ISO_8859_1);
        if (!line.startsWith(PREFIX)) {
            throw new MalformedException("a block of the stream does not end in a \"sporf\" line. Look for a proxy or"
                    + " an outer filter that adds to the stream or rewrites it");
        }
        try {
            return read(Bytes.of(Arrays.copyOf(wire, start)), new Members(line.substring(PREFIX.length())));
        } catch (MalformedException e) {
            throw new MalformedException("a block's \"sporf\" line: " + e.getMessage(), e);
        }
    }

    private static Block read(Bytes content, Members line) {
        String keyId = line.text("keyid");
        if (!KEY_ID.matcher(keyId).matches()) {
            throw new MalformedException("expected a \"keyid\" of the form <run>.<digits>");
        }
        boolean end = line.flag("end");
        if (end && content.length() > 0) {
            throw new MalformedException("an end marker may have no other lines");
        }
        return new Block(
                content,
                line.number("seq"),
                line.number("created"),
                keyId,
                line.number("leaf"),
                line.bytes("sig"),
                end);
    }

    public byte[] serialize() {
        String line = PREFIX + "seq=" + seq + ", created=" + created + ", keyid=\"" + keyId + "\", leaf=" + leaf
                + ", sig=:" + signature.base64() + ":" + (end ? ", end" : "") + "\n\n";
        return new Encoder()
                .raw(content.toArray())
                .raw(line.getBytes(ISO_8859_1))
                .toArray();
    }
}
