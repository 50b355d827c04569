package dev.sporf.internal.protocol.log;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import org.jspecify.annotations.Nullable;

/** The entries {@code [from, to)} that a request for measurements names. */
public record LogRange(int from, int to) {
    public LogRange {
        if (from < 0 || to < from) {
            throw new MalformedException("expected 0 <= from <= to");
        }
    }

    /** Reads the query's parameters. Both are required: an open range would not be immutable. */
    public static LogRange parse(@Nullable String from, @Nullable String to) {
        return new LogRange(index("from", from), index("to", to));
    }

    public boolean isWithin(ServedLog log) {
        return to <= log.count();
    }

    private static int index(String parameter, @Nullable String value) {
        if (value == null) {
            throw new MalformedException("the parameter \"" + parameter + "\" is missing");
        }
        try {
            return Math.toIntExact(Text.parseNumber(value));
        } catch (MalformedException | ArithmeticException e) {
            throw new MalformedException(
                    "the parameter \"" + parameter + "\" must be a whole number from 0 to " + Integer.MAX_VALUE, e);
        }
    }
}
