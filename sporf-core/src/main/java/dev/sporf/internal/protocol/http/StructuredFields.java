package dev.sporf.internal.protocol.http;

import static dev.sporf.internal.protocol.http.FieldCursor.isDigit;
import static dev.sporf.internal.protocol.http.FieldCursor.isLowerCase;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses the dictionaries of RFC 9651, strictly and in one pass. */
public final class StructuredFields {
    /** The longest field value that is read. */
    public static final int MAX_LENGTH = 64 << 10;

    private static final String SPACE = " ";
    private static final String SPACE_OR_TAB = " \t";

    private final FieldCursor in;
    private final BareItemParser bareItems;

    private StructuredFields(String fieldValue) {
        this.in = new FieldCursor(fieldValue);
        this.bareItems = new BareItemParser(in);
    }

    /**
     * The members in order. A repeated key keeps its first place and its last value.
     *
     * @param fieldValue all of the field's lines, joined with commas
     * @throws MalformedException if any part of it does not parse
     */
    public static Map<String, Member> parseDictionary(String fieldValue) {
        if (fieldValue.length() > MAX_LENGTH) {
            throw new MalformedException("expected a field of at most " + MAX_LENGTH + " characters");
        }
        return Collections.unmodifiableMap(new StructuredFields(fieldValue).dictionary());
    }

    private Map<String, Member> dictionary() {
        Map<String, Member> members = new LinkedHashMap<>();
        in.skipAny(SPACE);
        while (in.peek() != FieldCursor.END) {
            if (!members.isEmpty()) {
                in.expect(',');
                in.skipAny(SPACE_OR_TAB);
            }
            String key = key();
            members.put(key, in.skip('=') ? member() : new Member.Item(BareItem.BooleanValue.TRUE, parameters()));
            in.skipAny(SPACE_OR_TAB);
        }
        return members;
    }

    private Member member() {
        return in.skip('(') ? innerList() : item();
    }

    private Member.InnerList innerList() {
        List<Member.Item> items = new ArrayList<>();
        in.skipAny(SPACE);
        while (!in.skip(')')) {
            items.add(item());
            if (in.peek() != ' ' && in.peek() != ')') {
                throw in.expected("a space or ')'");
            }
            in.skipAny(SPACE);
        }
        return new Member.InnerList(items, parameters());
    }

    private Member.Item item() {
        return new Member.Item(bareItems.next(), parameters());
    }

    private Map<String, BareItem> parameters() {
        Map<String, BareItem> parameters = new LinkedHashMap<>();
        while (in.skip(';')) {
            in.skipAny(SPACE);
            String key = key();
            parameters.put(key, in.skip('=') ? bareItems.next() : BareItem.BooleanValue.TRUE);
        }
        return parameters;
    }

    private String key() {
        char first = in.take(c -> isLowerCase(c) || c == '*', "a lower-case key");
        return first + in.takeWhile(c -> isLowerCase(c) || isDigit(c) || "_-.*".indexOf(c) >= 0);
    }
}
