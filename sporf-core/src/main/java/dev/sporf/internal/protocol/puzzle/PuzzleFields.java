package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Base64;
import java.util.Map;

/** The two HTTP fields, each a dictionary of byte sequences. */
public final class PuzzleFields {
    /** In a 429. */
    public static final String PUZZLE = "Sporf-Puzzle";

    /** In the repeated request. */
    public static final String SOLUTION = "Sporf-Solution";

    static final String CHALLENGE = "challenge";

    private static final int MAX_LENGTH = 2048;

    private PuzzleFields() {}

    static Map<String, Member> parse(String field) {
        if (field.length() > MAX_LENGTH) {
            throw new MalformedException("expected a field of at most " + MAX_LENGTH + " characters");
        }
        return StructuredFields.parseDictionary(field);
    }

    static byte[] bytes(Map<String, Member> members, String key) {
        if (members.get(key) instanceof Member.Item item && item.value() instanceof BareItem.BytesValue bytes) {
            return bytes.value().toArray();
        }
        throw new MalformedException("expected a byte sequence named \"" + key + "\"");
    }

    static String member(String key, byte[] value) {
        return key + "=:" + Base64.getEncoder().encodeToString(value) + ":";
    }
}
