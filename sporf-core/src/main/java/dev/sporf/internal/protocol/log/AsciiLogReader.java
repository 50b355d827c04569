package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;

/** Reads the kernel's ascii list. A name is printed as it is, so it may hold any bytes and span lines. */
final class AsciiLogReader implements Iterator<LogEntry> {
    private static final int MAX_LINES_PER_ENTRY = 64;

    /** One character for each byte. */
    private final String text;

    private int position;
    private int lineNumber = 1;

    AsciiLogReader(byte[] saved) {
        this.text = new String(SavedText.toUtf8(saved), ISO_8859_1);
    }

    @Override
    public boolean hasNext() {
        while (!atEnd() && peekLine().isBlank()) {
            takeLine();
        }
        return !atEnd();
    }

    @Override
    public LogEntry next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        int first = lineNumber;
        try {
            return read();
        } catch (MalformedException e) {
            throw new MalformedException("line " + first + ": " + e.getMessage(), e);
        }
    }

    private LogEntry read() {
        AsciiEntry entry = AsciiEntry.parse(takeLine());
        for (int lines = 1; lines <= MAX_LINES_PER_ENTRY; lines++) {
            // A violation has no hash to show where its name ends, so it takes the lines up to the next entry.
            boolean mayEnd = !entry.isViolation() || !continues() || peekLine().isBlank();
            Optional<LogEntry> rebuilt = mayEnd ? entry.rebuild() : Optional.empty();
            if (rebuilt.isPresent()) {
                return rebuilt.get();
            }
            if (!continues()) {
                break;
            }
            entry = entry.continuedBy(takeLine());
        }
        throw new MalformedException("the entry does not match its template hash. It was edited or cut short,"
                + " or its name was converted to another encoding; try the binary list");
    }

    private boolean continues() {
        return !atEnd() && !AsciiEntry.beginsAt(peekLine());
    }

    private boolean atEnd() {
        return position >= text.length();
    }

    private String peekLine() {
        int end = text.indexOf('\n', position);
        return text.substring(position, end < 0 ? text.length() : end);
    }

    private String takeLine() {
        String line = peekLine();
        position += line.length() + 1;
        lineNumber++;
        return line;
    }
}
