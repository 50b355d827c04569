package dev.sporf.internal.protocol.wire;

import java.util.Base64;
import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Strict readers for the protocol's text forms, each of which has one spelling for a value. */
public final class Text {
    /** The largest number on the wire, so that JavaScript reads every one exactly. */
    public static final long MAX_NUMBER = 1L << 53;

    private static final int MAX_DIGITS = 16;
    private static final int MAX_SHOWN = 300;

    private Text() {}

    public static byte[] parseHex(String hex, int length) {
        if (hex.length() != 2 * length || !isAll(hex, Text::isLowerCaseHex)) {
            throw new MalformedException("expected " + 2 * length + " lower-case hex digits");
        }
        return HexFormat.of().parseHex(hex);
    }

    public static byte[] parseBase64(String text) {
        try {
            if (text.length() % 4 == 0) {
                return Base64.getDecoder().decode(text);
            }
        } catch (IllegalArgumentException e) {
            throw new MalformedException("expected padded standard base64", e);
        }
        throw new MalformedException("expected padded standard base64");
    }

    public static long parseNumber(String digits) {
        if (!digits.isEmpty() && digits.length() <= MAX_DIGITS && isAll(digits, Text::isDigit)) {
            long number = Long.parseLong(digits);
            if (number <= MAX_NUMBER) {
                return number;
            }
        }
        throw new MalformedException("expected a whole number from 0 to 2^53");
    }

    /** Makes a stranger's text safe for a terminal or a log: short, and without control characters. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(MAX_SHOWN).forEach(c -> shown.append(escape(c)));
        return text.codePointCount(0, text.length()) > MAX_SHOWN ? shown + "..." : shown.toString();
    }

    private static String escape(int c) {
        boolean hidden = Character.isISOControl(c) || Character.getType(c) == Character.FORMAT;
        return hidden ? String.format("\\u%04x", c) : Character.toString(c);
    }

    /** Without a stream, since a request for seals has a number for each leaf. */
    private static boolean isAll(String text, IntPredicate allowed) {
        for (int i = 0; i < text.length(); i++) {
            if (!allowed.test(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isLowerCaseHex(int c) {
        return isDigit(c) || (c >= 'a' && c <= 'f');
    }
}
