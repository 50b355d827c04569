package dev.sporf.timeserver;

import dev.sporf.internal.guard.Claim;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.protocol.wire.MalformedException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A GET or a HEAD. */
record Request(HttpRequest head, QueryStringDecoder target) {
    static Request of(HttpRequest head) {
        String uri = head.uri();
        return new Request(head, new QueryStringDecoder(uri.startsWith("/") ? uri : originForm(uri)));
    }

    String path() {
        return target.rawPath();
    }

    @Nullable
    String parameter(String name) {
        List<String> values = target.parameters().getOrDefault(name, List.of());
        if (values.size() > 1) {
            throw new MalformedException("the parameter \"" + name + "\" is repeated");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    @Nullable
    String solution() {
        return head.headers().get(PuzzleFields.SOLUTION);
    }

    Claim claim() {
        String authority = head.headers().get(HttpHeaderNames.HOST, "").toLowerCase(Locale.ROOT);
        return new Claim(
                new PuzzleTarget(head.method().name(), authority, path(), "?" + target.rawQuery()), null, null);
    }

    private static String originForm(String absoluteForm) {
        return absoluteForm.replaceFirst("^https?://[^/?]*", "");
    }
}
