package dev.sporf.internal.protocol.http;

import java.util.Set;
import java.util.regex.Pattern;

/** The names of the second signature, which covers the fields that a page's own script cannot check. */
public final class SignedFields {
    public static final String LABEL = "sporf-fields";
    public static final String TAG = "sporf-fields-1";

    /** Asks for the signature. It is the verifier's own nonce, since {@code Sporf-Nonce} may be a page's. */
    public static final String NONCE = "Sporf-Fields-Nonce";

    /** The verifier's own binding of the request, under its nonce, and the server's answer to it. */
    public static final String BIND = "Sporf-Fields-Bind";

    public static final String UNBOUND = "Sporf-Fields-Unbound";

    /** Locates the signature's leaf, in the run of the first. */
    public static final String LEAF = "Sporf-Fields-Leaf";

    public static final String SET_COOKIE = "set-cookie";

    /** What the signature must cover when the response has it. */
    public static final Set<String> GUARDED = Set.of(
            "access-control-allow-credentials",
            "access-control-allow-origin",
            "clear-site-data",
            "content-security-policy",
            "cross-origin-embedder-policy",
            "cross-origin-opener-policy",
            "cross-origin-resource-policy",
            "permissions-policy",
            "referrer-policy",
            "refresh",
            SET_COOKIE,
            "x-content-type-options",
            "x-frame-options");

    /** What containers, caches and proxies change on the way, and what belongs to the first signature. */
    private static final Set<String> LEFT_OUT = Set.of(
            "accept-ranges",
            "age",
            "alt-svc",
            "cache-control",
            "connection",
            "content-encoding",
            "content-language",
            "content-length",
            "date",
            "etag",
            "expires",
            "keep-alive",
            "last-modified",
            "pragma",
            "server",
            "signature",
            "signature-input",
            "sporf-stream",
            "trailer",
            "transfer-encoding",
            "unencoded-digest",
            "upgrade",
            "vary",
            "via",
            "x-attest-url");

    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9-]+");

    private SignedFields() {}

    /** Whether a server covers the field of this lower-case name. */
    public static boolean isCovered(String name) {
        return !LEFT_OUT.contains(name)
                && !Protocol.COVERED_WHEN_PRESENT.contains(name)
                && !name.startsWith("x-accel-")
                && PLAIN_NAME.matcher(name).matches();
    }
}
