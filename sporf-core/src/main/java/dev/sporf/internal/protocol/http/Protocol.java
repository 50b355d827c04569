package dev.sporf.internal.protocol.http;

import dev.sporf.internal.protocol.wire.Hash;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** The protocol's names in HTTP. */
public final class Protocol {
    public static final String LABEL = "sporf";
    public static final String TAG = "sporf-1";

    /** Where the proof resources are, under the context path. */
    public static final String RESOURCES = "/sporf/v1/";

    public static final String SIGNATURE = "Signature";
    public static final String SIGNATURE_INPUT = "Signature-Input";
    public static final String UNENCODED_DIGEST = "Unencoded-Digest";
    public static final String ATTEST_URL = "X-Attest-URL";
    public static final String SUBJECT = "Sporf-Subject";
    public static final String NONCE = "Sporf-Nonce";
    public static final String LEASE = "Sporf-Lease";
    public static final String CONTENT_DIGEST = "Content-Digest";

    /** The response fields that a signature must cover when the response has them. */
    public static final List<String> COVERED_WHEN_PRESENT = List.of(
            "content-type",
            "content-disposition",
            "location",
            "sporf-subject",
            "sporf-unbound",
            "sporf-bind",
            "sporf-sources");

    private Protocol() {}

    /** Whether this response has no body, and so no digest. */
    public static boolean isBodiless(String method, int status) {
        return method.equals("HEAD") || status == 204 || status == 205;
    }

    /** The value of a digest field for this hash. */
    public static String digestField(Hash hash) {
        return "sha-256=:" + Base64.getEncoder().encodeToString(hash.bytes()) + ":";
    }

    /** The {@code @authority} component: lower case, and without the scheme's default port. A port of -1 is none. */
    public static String authority(String scheme, String host, int port) {
        int defaultPort = scheme.equalsIgnoreCase("https") ? 443 : 80;
        String lowerCaseHost = host.toLowerCase(Locale.ROOT);
        return port < 0 || port == defaultPort ? lowerCaseHost : lowerCaseHost + ":" + port;
    }
}
