package dev.sporf.internal.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import java.math.BigDecimal;
import java.util.HexFormat;

/** A value in a structured field (RFC 9651, section 3.3), as the parser found it. */
public sealed interface BareItem {
    /** The canonical form. */
    String serialize();

    record IntegerValue(long value) implements BareItem {
        @Override
        public String serialize() {
            return Long.toString(value);
        }
    }

    record DecimalValue(BigDecimal value) implements BareItem {
        @Override
        public String serialize() {
            BigDecimal shortest = value.stripTrailingZeros();
            return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
        }
    }

    record StringValue(String value) implements BareItem {
        @Override
        public String serialize() {
            return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
    }

    record TokenValue(String value) implements BareItem {
        @Override
        public String serialize() {
            return value;
        }
    }

    record BytesValue(Bytes value) implements BareItem {
        @Override
        public String serialize() {
            return ':' + value.base64() + ':';
        }
    }

    record BooleanValue(boolean value) implements BareItem {
        /** What a key without a value stands for. */
        public static final BooleanValue TRUE = new BooleanValue(true);

        @Override
        public String serialize() {
            return value ? "?1" : "?0";
        }
    }

    record DateValue(long unixSeconds) implements BareItem {
        @Override
        public String serialize() {
            return "@" + unixSeconds;
        }
    }

    record DisplayStringValue(String value) implements BareItem {
        @Override
        public String serialize() {
            StringBuilder out = new StringBuilder("%\"");
            for (byte b : value.getBytes(UTF_8)) {
                if (b < ' ' || b > '~' || b == '%' || b == '"') {
                    HexFormat.of().toHexDigits(out.append('%'), b);
                } else {
                    out.append((char) b);
                }
            }
            return out.append('"').toString();
        }
    }
}
