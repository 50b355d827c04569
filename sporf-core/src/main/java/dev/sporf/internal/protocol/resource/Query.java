package dev.sporf.internal.protocol.resource;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query as it came, without the question mark, so that no container gets to throw over a broken escape. */
public record Query(String text) {
    // Room for the most leaves that a seal request may name, at their longest.
    private static final int MAX_LENGTH = 8192;

    private static final String NO_WAITING = "wait=0&";

    /** Whether the client would rather wait for a proof than get 503. */
    public boolean mayWait() {
        return !text.startsWith(NO_WAITING);
    }

    public Query withoutWaiting() {
        return new Query(NO_WAITING + text);
    }

    List<String> values(String name) {
        if (text.length() > MAX_LENGTH) {
            throw new MalformedException("the query is longer than " + MAX_LENGTH + " characters");
        }
        List<String> values = new ArrayList<>();
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.indexOf('&', start);
            end = end < 0 ? text.length() : end;
            if (text.startsWith(name, start) && text.startsWith("=", start + name.length())) {
                values.add(text.substring(start + name.length() + 1, end));
            }
        }
        return values;
    }

    @Nullable
    String only(String name) {
        List<String> values = values(name);
        if (values.size() > 1) {
            throw new MalformedException("\"" + name + "\" is given more than once");
        }
        return values.isEmpty() ? null : values.get(0);
    }
}
