package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** Reads text as editors and shells save it: UTF-8 or UTF-16, with or without a byte-order mark. */
public final class SavedText {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private SavedText() {}

    /** The text without its byte-order mark. Line endings stay as they are. */
    public static String decode(byte[] saved) {
        Charset charset = charsetOf(saved);
        ByteBuffer bytes = ByteBuffer.wrap(saved);
        String text;
        try {
            text = charset.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw new MalformedException(
                    "the text is not " + charset + " at byte " + bytes.position() + "; save it as UTF-8", e);
        }
        if (text.indexOf('\0') >= 0) {
            throw new MalformedException("expected text in UTF-8 or UTF-16, but found a NUL character");
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    /** The encoding that the first two bytes suggest. Without a mark, the first character is taken to be ASCII. */
    public static Charset charsetOf(byte[] saved) {
        if (saved.length < 2) {
            return UTF_8;
        }
        int first = Byte.toUnsignedInt(saved[0]);
        int second = Byte.toUnsignedInt(saved[1]);
        if ((first == 0xFE && second == 0xFF) || first == 0) {
            return UTF_16BE;
        }
        if ((first == 0xFF && second == 0xFE) || second == 0) {
            return UTF_16LE;
        }
        return UTF_8;
    }
}
