package dev.sporf.internal.protocol.http;

import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.function.IntPredicate;

/** A position in a field's value. */
final class FieldCursor {
    static final int END = -1;

    private final String text;
    private int position;

    FieldCursor(String text) {
        this.text = text;
    }

    int peek() {
        return position < text.length() ? text.charAt(position) : END;
    }

    /** Steps over the character if it comes next. */
    boolean skip(char expected) {
        boolean found = peek() == expected;
        if (found) {
            position++;
        }
        return found;
    }

    void expect(char expected) {
        if (!skip(expected)) {
            throw expected("'" + expected + "'");
        }
    }

    void skipAny(String characters) {
        while (characters.indexOf(peek()) >= 0) {
            position++;
        }
    }

    char take(IntPredicate allowed, String description) {
        if (!allowed.test(peek())) {
            throw expected(description);
        }
        return text.charAt(position++);
    }

    String takeWhile(IntPredicate allowed) {
        int start = position;
        while (peek() != END && allowed.test(peek())) {
            position++;
        }
        return text.substring(start, position);
    }

    MalformedException expected(String description) {
        return new MalformedException("expected " + description + " at character " + (position + 1));
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isLowerCase(int c) {
        return c >= 'a' && c <= 'z';
    }
}
