package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code X-Attest-URL} says. It is not signed, and only locates proofs.
 *
 * @param base the URL of the proof resources, which ends in {@code /sporf/v1/}
 */
public record AttestUrl(Target base, RunId run, long leaf) {
    private static final String SEALS = "seals/";
    private static final Pattern LEAF = Pattern.compile("[?&]leaf=([^&]*+)");

    public static AttestUrl parse(String field, Target request) {
        try {
            return parse(request.resolve(field));
        } catch (MalformedException e) {
            throw new MalformedException(Protocol.ATTEST_URL + ": " + e.getMessage(), e);
        }
    }

    private static AttestUrl parse(Target url) {
        int start = url.path().lastIndexOf(Protocol.RESOURCES);
        int end = start < 0 ? 0 : start + Protocol.RESOURCES.length();
        int run = end + SEALS.length();
        Matcher leaf = LEAF.matcher(url.query());
        if (!url.path().startsWith(SEALS, end) || url.path().indexOf('/', run) >= 0 || !leaf.find()) {
            throw new MalformedException("expected a URL that ends in /sporf/v1/seals/<run>?leaf=<index>");
        }
        Target base = new Target(url.scheme(), url.authority(), url.path().substring(0, end), "");
        return new AttestUrl(base, new RunId(url.path().substring(run)), Text.parseNumber(leaf.group(1)));
    }
}
