package dev.sporf.internal.protocol.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Cuts what a handler writes into the contents of blocks, without changing what an {@code EventSource} reads. Every line
 * then ends in a line feed, and none is a {@code sporf} line. Not thread-safe.
 */
public final class Framer {
    private static final byte[] FIELD = Block.FIELD.getBytes(US_ASCII);
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final long maxSize;
    private ByteArrayOutputStream content = new ByteArrayOutputStream();
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean afterCarriageReturn;
    private boolean firstLine = true;

    public Framer(long maxSize) {
        this.maxSize = maxSize;
    }

    /**
     * Takes more bytes, and returns the contents that they complete.
     *
     * @throws IOException if one grows too large
     */
    public List<Bytes> feed(byte[] bytes, int offset, int length) throws IOException {
        List<Bytes> complete = new ArrayList<>();
        int end = offset + length;
        int start = offset;
        for (int i = offset; i < end; i++) {
            if (bytes[i] == '\n' || bytes[i] == '\r') {
                append(bytes, start, i);
                if (bytes[i] == '\r' || !afterCarriageReturn) {
                    endLine(complete);
                }
                start = i + 1;
            }
            afterCarriageReturn = bytes[i] == '\r';
        }
        append(bytes, start, end);
        return complete;
    }

    /** Whether a block has been begun, and not ended with a blank line. */
    public boolean isMidBlock() {
        return content.size() + line.size() > 0;
    }

    private void append(byte[] bytes, int from, int to) throws IOException {
        if ((long) content.size() + line.size() + (to - from) > maxSize) {
            throw new IOException("an event is larger than sporf.max-body-size, which is " + maxSize + " bytes");
        }
        line.write(bytes, from, to - from);
    }

    // New buffers, since a stream may live long after its one large event.
    private void endLine(List<Bytes> complete) {
        byte[] text = line.toByteArray();
        line = new ByteArrayOutputStream();
        if (firstLine && startsWith(text, BYTE_ORDER_MARK)) {
            text = Arrays.copyOfRange(text, BYTE_ORDER_MARK.length, text.length);
        }
        firstLine = false;
        if (text.length > 0) {
            if (startsWith(text, FIELD)) {
                content.write(':'); // An EventSource ignores a comment just as it would that field.
            }
            content.writeBytes(text);
            content.write('\n');
        } else if (content.size() > 0) {
            complete.add(Bytes.of(content.toByteArray()));
            content = new ByteArrayOutputStream();
        }
    }

    private static boolean startsWith(byte[] text, byte[] prefix) {
        return text.length >= prefix.length && Arrays.equals(text, 0, prefix.length, prefix, 0, prefix.length);
    }
}
