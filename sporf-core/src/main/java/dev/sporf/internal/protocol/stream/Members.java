package dev.sporf.internal.protocol.stream;

import dev.sporf.internal.protocol.http.BareItem;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Map;

/** Reads the members of a structured dictionary by their types. */
final class Members {
    private final Map<String, Member> members;

    Members(String dictionary) {
        this.members = StructuredFields.parseDictionary(dictionary);
    }

    long number(String key) {
        long number = value(key, BareItem.IntegerValue.class, "a whole number").value();
        if (number < 0) {
            throw new MalformedException("expected \"" + key + "\" not to be negative");
        }
        return number;
    }

    String text(String key) {
        return value(key, BareItem.StringValue.class, "text in quotes").value();
    }

    Bytes bytes(String key) {
        return value(key, BareItem.BytesValue.class, "base64 between colons").value();
    }

    boolean flag(String key) {
        return members.containsKey(key)
                && value(key, BareItem.BooleanValue.class, "a boolean").value();
    }

    private <T extends BareItem> T value(String key, Class<T> type, String description) {
        if (members.get(key) instanceof Member.Item item && type.isInstance(item.value())) {
            return type.cast(item.value());
        }
        throw new MalformedException("expected \"" + key + "\", as " + description);
    }
}
