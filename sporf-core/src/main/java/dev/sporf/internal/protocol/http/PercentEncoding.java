package dev.sporf.internal.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;

/** Percent-encoding of UTF-8, as in RFC 3986. A plus sign is a plus sign. */
public final class PercentEncoding {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PercentEncoding() {}

    /** Encodes all but the unreserved characters. */
    public static String encode(String text) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (byte b : text.getBytes(UTF_8)) {
            if (isUnreserved(b)) {
                encoded.append((char) b);
            } else {
                HEX.toHexDigits(encoded.append('%'), b);
            }
        }
        return encoded.toString();
    }

    /** Decodes ASCII text. A broken escape, or bytes that are not UTF-8, are malformed. */
    public static String decode(String encoded) {
        ByteBuffer bytes = ByteBuffer.allocate(encoded.length());
        try {
            int at = 0;
            while (at < encoded.length()) {
                char c = encoded.charAt(at);
                if (c > '~') {
                    throw new MalformedException("expected percent-encoded ASCII");
                }
                bytes.put((byte) (c == '%' ? HexFormat.fromHexDigits(encoded, at + 1, at + 3) : c));
                at += c == '%' ? 3 : 1;
            }
            return UTF_8.newDecoder().decode(bytes.flip()).toString();
        } catch (IllegalArgumentException | IndexOutOfBoundsException | CharacterCodingException e) {
            throw new MalformedException("expected percent-encoded UTF-8", e);
        }
    }

    private static boolean isUnreserved(byte b) {
        return (b >= 'a' && b <= 'z') || (b >= 'A' && b <= 'Z') || (b >= '0' && b <= '9') || "-._~".indexOf(b) >= 0;
    }
}
