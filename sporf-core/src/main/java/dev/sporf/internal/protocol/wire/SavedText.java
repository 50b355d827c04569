package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** Reads text as editors and shells save it: UTF-8 or UTF-16, with or without a byte-order mark. */
public final class SavedText {
    private static final String MARK = "\uFEFF";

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
        return unmarked(text);
    }

    /** For a list of files, whose names need not be UTF-8: what was saved as UTF-8 keeps its bytes, but for the mark. */
    public static byte[] toUtf8(byte[] saved) {
        if (!charsetOf(saved).equals(UTF_8)) {
            return decode(saved).getBytes(UTF_8);
        }
        byte[] mark = MARK.getBytes(UTF_8);
        return saved.length >= mark.length && Arrays.equals(saved, 0, mark.length, mark, 0, mark.length)
                ? Arrays.copyOfRange(saved, mark.length, saved.length)
                : saved;
    }

    /** For a search, which may refuse nothing: whatever can be read, even of a file that is in two encodings. */
    public static String salvage(byte[] saved) {
        return new String(saved, charsetOf(saved)).replace(MARK, "").replace("\0", "");
    }

    /** Files that were joined can have a mark on any line. */
    public static List<String> lines(String text) {
        return text.lines().map(SavedText::unmarked).toList();
    }

    private static String unmarked(String text) {
        return text.startsWith(MARK) ? text.substring(1) : text;
    }

    // Jackson tells the encoding of any text that starts with a mark or with ASCII. Its own readers hide bad bytes.
    private static Charset charsetOf(byte[] saved) {
        byte[] head =
                "    ".getBytes(UTF_8); // It looks for a mark only in four bytes, and a file may hold nothing else.
        System.arraycopy(saved, 0, head, 0, Math.min(saved.length, head.length));
        try (IOContext context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false)) {
            return Charset.forName(new ByteSourceJsonBootstrapper(context, head, 0, head.length)
                    .detectEncoding()
                    .getJavaName());
        } catch (IOException noKnownEncoding) {
            return UTF_8;
        }
    }
}
