package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Reads entries in the kernel's binary format from bytes that may be hostile. It never looks past the next entry. */
public final class LogReader implements Iterator<LogEntry> {
    /** The most that an entry's template name or template data may hold. */
    public static final int MAX_PART_BYTES = 1 << 20;

    static final String LEGACY_TEMPLATE = "the legacy \"ima\" template is not supported, since it has only SHA-1; "
            + "boot the kernel with ima_template=ima-ng ima_hash=sha256";

    private static final int HEADER_BYTES = Integer.BYTES + LogEntry.TEMPLATE_HASH_LENGTH;
    private static final int CUT_SHORT = -1;

    private final byte[] bytes;
    private final ByteBuffer numbers;
    private int position;

    /** Reads the array in place. */
    public LogReader(byte[] bytes) {
        this.bytes = bytes;
        this.numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Whether any bytes are left, be they a whole entry or not. */
    @Override
    public boolean hasNext() {
        return position < bytes.length;
    }

    /**
     * Whether all of the next entry is there. In a list that is still growing, the rest may come later.
     *
     * @throws MalformedException if no further bytes could make an entry of it
     */
    public boolean hasWholeEntry() {
        try {
            return endOfEntry() != CUT_SHORT;
        } catch (MalformedException e) {
            throw explain(e);
        }
    }

    /**
     * The next entry.
     *
     * @throws MalformedException if it is cut short or does not parse
     */
    @Override
    public LogEntry next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        try {
            return read();
        } catch (MalformedException e) {
            throw explain(e);
        }
    }

    /** How many bytes the entries read so far take. */
    public int position() {
        return position;
    }

    private LogEntry read() {
        int end = endOfEntry();
        if (end == CUT_SHORT) {
            throw new MalformedException("it is cut short");
        }
        int nameAt = position + HEADER_BYTES;
        int dataAt = endOfPart(nameAt);
        LogEntry entry = new LogEntry(
                numbers.getInt(position),
                Arrays.copyOfRange(bytes, position + Integer.BYTES, nameAt),
                Arrays.copyOfRange(bytes, nameAt + Integer.BYTES, dataAt),
                Arrays.copyOfRange(bytes, dataAt + Integer.BYTES, end));
        position = end;
        return entry;
    }

    private int endOfEntry() {
        int dataAt = endOfPart(position + HEADER_BYTES);
        return dataAt == CUT_SHORT ? CUT_SHORT : endOfPart(dataAt);
    }

    private int endOfPart(int at) {
        int available = bytes.length - at - Integer.BYTES;
        if (available < 0) {
            return CUT_SHORT;
        }
        long length = Integer.toUnsignedLong(numbers.getInt(at));
        if (length > MAX_PART_BYTES) {
            throw new MalformedException("it claims " + length + " bytes, where the limit is " + MAX_PART_BYTES);
        }
        return length > available ? CUT_SHORT : at + Integer.BYTES + (int) length;
    }

    /** The template's name is not authenticated, so it only words the refusal of what has already failed to parse. */
    private MalformedException explain(MalformedException failure) {
        if (hasAt(position + HEADER_BYTES, "\3\0\0\0ima")) {
            return new MalformedException(LEGACY_TEMPLATE, failure);
        }
        for (Bank bank : List.of(Bank.SHA256, Bank.SHA384, Bank.SHA512)) {
            // The upper bytes of the name's length, and how every template's name begins.
            if (hasAt(position + Integer.BYTES + bank.length() + 1, "\0\0\0ima")) {
                return new MalformedException(
                        "this is the " + bank + " bank's binary list; use binary_runtime_measurements, with no suffix",
                        failure);
            }
        }
        return new MalformedException("the log entry at byte " + position + ": " + failure.getMessage(), failure);
    }

    private boolean hasAt(int at, String expected) {
        return expected.length() <= bytes.length - at
                && expected.equals(new String(bytes, at, expected.length(), ISO_8859_1));
    }
}
