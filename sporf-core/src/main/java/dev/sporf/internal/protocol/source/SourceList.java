package dev.sporf.internal.protocol.source;

import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The value of {@code Sporf-Sources} (protocol, section 19).
 *
 * @param sources the response's own, each with its own
 * @param overflowed whether some were left out, here or by a back end
 */
public record SourceList(List<ListedSource> sources, boolean overflowed) {
    public static final String FIELD = "Sporf-Sources";

    /** The most sources, at all depths together. */
    public static final int MAX_SOURCES = 16;

    /** A response's own sources have the depth 1. */
    public static final int MAX_DEPTH = 4;

    /** With the rest of a signed head, this fits the 4 KiB in which nginx reads one by default. */
    public static final int MAX_LENGTH = 3072;

    public static final SourceList NONE = new SourceList(List.of(), false);

    private static final String LIST = "list";
    private static final String OVERFLOW = "overflow";

    public SourceList {
        sources = List.copyOf(sources);
    }

    public static SourceList parse(String value) {
        try {
            if (value.length() > MAX_LENGTH) {
                throw new MalformedException("expected at most " + MAX_LENGTH + " characters");
            }
            Map<String, Member> members = StructuredFields.parseDictionary(value);
            if (!(members.get(LIST) instanceof Member.InnerList list)
                    || list.items().size() > MAX_SOURCES) {
                throw new MalformedException("expected a \"list\" of at most " + MAX_SOURCES + " sources");
            }
            return new SourceList(SourceItems.read(list.items()), members.containsKey(OVERFLOW));
        } catch (MalformedException e) {
            throw new MalformedException(FIELD + ": " + e.getMessage(), e);
        }
    }

    /** Always within the limits. Disclosures give way first, from the last; then sources do, and the value says so. */
    public String serialize() {
        List<Member.Item> all = SourceItems.write(sources);
        List<Member.Item> items = new ArrayList<>(all.stream()
                .filter(item -> SourceItems.depth(item) <= MAX_DEPTH)
                .limit(MAX_SOURCES)
                .toList());
        int undisclosedFrom = items.size();
        while (true) {
            String value = LIST + "=" + new Member.InnerList(items, Map.of()).serialize()
                    + (overflowed || items.size() < all.size() ? ", " + OVERFLOW : "");
            if (value.length() <= MAX_LENGTH) {
                return value;
            } else if (undisclosedFrom > 0) {
                undisclosedFrom--;
                items.set(undisclosedFrom, SourceItems.undisclosed(items.get(undisclosedFrom)));
            } else {
                items.remove(items.size() - 1);
            }
        }
    }
}
