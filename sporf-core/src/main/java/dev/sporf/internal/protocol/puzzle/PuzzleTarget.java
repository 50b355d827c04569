package dev.sporf.internal.protocol.puzzle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Mgf;

/**
 * The request that an FVDS signature is for, in the components of a response's signature.
 *
 * @param authority in lower case, without the scheme's default port
 * @param path as on the wire
 * @param query as on the wire, with its question mark, which stands alone if there is no query
 */
public record PuzzleTarget(String method, String authority, String path, String query) {
    byte[] encode() {
        return Mgf.enc(wire(method), wire(authority), wire(path), wire(query));
    }

    static byte[] wire(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
