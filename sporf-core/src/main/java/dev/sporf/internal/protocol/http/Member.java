package dev.sporf.internal.protocol.http;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a key of a structured dictionary stands for (RFC 9651, section 3.2). */
public sealed interface Member {
    /** In the order of the field. */
    Map<String, BareItem> parameters();

    /** The canonical form, parameters included. */
    String serialize();

    record Item(BareItem value, Map<String, BareItem> parameters) implements Member {
        public Item {
            parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
        }

        @Override
        public String serialize() {
            return value.serialize() + serializeParameters(parameters);
        }
    }

    record InnerList(List<Item> items, Map<String, BareItem> parameters) implements Member {
        public InnerList {
            items = List.copyOf(items);
            parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
        }

        @Override
        public String serialize() {
            String list = items.stream().map(Item::serialize).collect(Collectors.joining(" ", "(", ")"));
            return list + serializeParameters(parameters);
        }
    }

    private static String serializeParameters(Map<String, BareItem> parameters) {
        StringBuilder out = new StringBuilder();
        parameters.forEach((key, value) -> {
            out.append(';').append(key);
            if (!value.equals(BareItem.BooleanValue.TRUE)) {
                out.append('=').append(value.serialize());
            }
        });
        return out.toString();
    }
}
