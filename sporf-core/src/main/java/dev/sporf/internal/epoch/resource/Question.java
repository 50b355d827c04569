package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stranger's request for a resource.
 *
 * @param resource the path under {@code /sporf/v1/}
 * @param query as it came, without the question mark
 */
public record Question(String resource, String query, boolean acceptsGzip) {
    // Room for the most leaves that a seal request may name, at their longest.
    private static final int MAX_QUERY_LENGTH = 8192;

    private static final String NO_WAITING = "wait=0&";

    /** The same question from one who may not take a place to wait, and gets 503 unless the proof is at hand. */
    public Question withoutWaiting() {
        return new Question(resource, NO_WAITING + query, acceptsGzip);
    }

    boolean mayWait() {
        return !query.startsWith(NO_WAITING);
    }

    /** A parameter's values as they came, so that no container gets to throw over a broken escape. */
    public List<String> values(String name) {
        if (query.length() > MAX_QUERY_LENGTH) {
            throw new MalformedException("the query is longer than " + MAX_QUERY_LENGTH + " characters");
        }
        String prefix = name + "=";
        return Arrays.stream(query.split("&", -1))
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
