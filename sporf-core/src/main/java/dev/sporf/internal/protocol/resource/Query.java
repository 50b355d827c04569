package dev.sporf.internal.protocol.resource;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Arrays;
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
        String prefix = name + "=";
        return Arrays.stream(text.split("&", -1))
                .filter(pair -> pair.startsWith(prefix))
                .map(pair -> pair.substring(prefix.length()))
                .toList();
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
