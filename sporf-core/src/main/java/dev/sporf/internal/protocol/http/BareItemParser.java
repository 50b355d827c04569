package dev.sporf.internal.protocol.http;

import static dev.sporf.internal.protocol.http.FieldCursor.isDigit;
import static dev.sporf.internal.protocol.http.FieldCursor.isLowerCase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HexFormat;

/** RFC 9651, sections 4.2.3.1 and 4.2.4 to 4.2.10. */
final class BareItemParser {
    private static final int MAX_INTEGER_DIGITS = 15;
    private static final int MAX_WHOLE_DIGITS = 12;
    private static final int MAX_FRACTION_DIGITS = 3;

    private final FieldCursor in;

    BareItemParser(FieldCursor in) {
        this.in = in;
    }

    BareItem next() {
        int first = in.peek();
        if (first == '-' || isDigit(first)) {
            return number();
        }
        if (first == '*' || isLetter(first)) {
            return new BareItem.TokenValue(in.takeWhile(BareItemParser::isTokenCharacter));
        }
        return switch (in.take(c -> "\":?@%".indexOf(c) >= 0, "a value")) {
            case '"' -> string();
            case ':' -> bytes();
            case '?' -> new BareItem.BooleanValue(in.take(c -> c == '0' || c == '1', "0 or 1") == '1');
            case '@' -> date();
            default -> displayString();
        };
    }

    private BareItem number() {
        String sign = in.skip('-') ? "-" : "";
        String whole = digits(MAX_INTEGER_DIGITS);
        if (!in.skip('.')) {
            return new BareItem.IntegerValue(Long.parseLong(sign + whole));
        }
        if (whole.length() > MAX_WHOLE_DIGITS) {
            throw in.expected("at most " + MAX_WHOLE_DIGITS + " digits before the point");
        }
        return new BareItem.DecimalValue(new BigDecimal(sign + whole + "." + digits(MAX_FRACTION_DIGITS)));
    }

    private String digits(int most) {
        String digits = in.takeWhile(FieldCursor::isDigit);
        if (digits.isEmpty() || digits.length() > most) {
            throw in.expected("1 to " + most + " digits");
        }
        return digits;
    }

    private BareItem string() {
        StringBuilder value = new StringBuilder();
        while (!in.skip('"')) {
            value.append(in.skip('\\') ? in.take(c -> c == '"' || c == '\\', "a quote or a backslash") : printable());
        }
        return new BareItem.StringValue(value.toString());
    }

    private BareItem bytes() {
        String base64 = in.takeWhile(c -> c != ':');
        in.expect(':');
        try {
            return new BareItem.BytesValue(Bytes.of(Base64.getDecoder().decode(base64)));
        } catch (IllegalArgumentException e) {
            throw in.expected("base64 between the colons that end");
        }
    }

    private BareItem date() {
        if (number() instanceof BareItem.IntegerValue seconds) {
            return new BareItem.DateValue(seconds.value());
        }
        throw in.expected("a date in whole seconds");
    }

    private BareItem displayString() {
        in.expect('"');
        ByteArrayOutputStream utf8 = new ByteArrayOutputStream();
        while (!in.skip('"')) {
            utf8.write(in.skip('%') ? 16 * hexDigit() + hexDigit() : printable());
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(utf8.toByteArray());
            return new BareItem.DisplayStringValue(
                    UTF_8.newDecoder().decode(bytes).toString());
        } catch (CharacterCodingException e) {
            throw in.expected("UTF-8 in the display string that ends");
        }
    }

    private char printable() {
        return in.take(c -> c >= ' ' && c <= '~', "printable ASCII or a closing quote");
    }

    private int hexDigit() {
        return HexFormat.fromHexDigit(in.take(c -> isDigit(c) || (c >= 'a' && c <= 'f'), "a lower-case hex digit"));
    }

    private static boolean isLetter(int c) {
        return isLowerCase(c) || (c >= 'A' && c <= 'Z');
    }

    private static boolean isTokenCharacter(int c) {
        return isLetter(c) || isDigit(c) || "!#$%&'*+-.^_`|~:/".indexOf(c) >= 0;
    }
}
