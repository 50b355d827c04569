package dev.sporf.internal.protocol.stream;

import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.security.SecureRandom;

/**
 * The {@code Sporf-Stream} field of a stream's head.
 *
 * @param next the number of the first block
 * @param lost whether messages that the request's {@code Last-Event-ID} asked for are no longer kept
 */
public record StreamField(Bytes id, long next, boolean lost) {
    public static final String NAME = "Sporf-Stream";
    public static final String TAG = Tag.STREAM.toString();
    public static final String MEDIA_TYPE = "text/event-stream";
    public static final String LAST_EVENT_ID = "Last-Event-ID";

    private static final int ID_LENGTH = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Bytes newId() {
        byte[] id = new byte[ID_LENGTH];
        RANDOM.nextBytes(id);
        return Bytes.of(id);
    }

    public static StreamField parse(String value) {
        try {
            Members members = new Members(value);
            Bytes id = members.bytes("id");
            if (id.length() != ID_LENGTH) {
                throw new MalformedException("expected an \"id\" of " + ID_LENGTH + " bytes");
            }
            return new StreamField(id, members.number("next"), members.flag("lost"));
        } catch (MalformedException e) {
            throw new MalformedException(NAME + ": " + e.getMessage(), e);
        }
    }

    public String serialize() {
        return "id=:" + id.base64() + ":, next=" + next + (lost ? ", lost" : "");
    }
}
