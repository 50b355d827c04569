package dev.sporf.internal.protocol.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Pattern;

/**
 * One extension of a PCR during a boot. A replay authenticates the PCR and the digest. The type and the data are
 * whatever the log's writer likes, unless the data hashes to the digest.
 */
public record BootEvent(int pcr, int type, Hash digest, Bytes data) {
    public static final int IPL = 0xd;
    public static final int APPLICATION = 0x80000003;

    /** How the kernel describes its own measurement of its command line. */
    public static final String LOAD_OPTIONS = "LOADED_IMAGE::LoadOptions";

    private static final int TAGGED = 6;
    private static final int VARIABLE = 0x80000001;
    private static final int BOOT_VARIABLE = 0x80000002;
    private static final int DRIVER = 0x80000004;
    private static final int AUTHORITY = 0x800000e0;

    /** Before a variable's name or a program's device path. */
    private static final int HEADER = 32;

    private static final short FILE_PATH_NODE = 0x0404;
    private static final Pattern NOT_TEXT = Pattern.compile("[^\\t\\n -~]");

    /** What the log calls it, for people: a path, a variable's name or a command. Empty if it has no such text. */
    public String description() {
        byte[] bytes = data.toArray();
        String text = switch (type) {
            case APPLICATION, DRIVER -> path(bytes);
            case VARIABLE, BOOT_VARIABLE, AUTHORITY -> variable(bytes);
            case TAGGED -> bytes.length < 8 ? "" : new String(bytes, 8, bytes.length - 8, ISO_8859_1);
            default -> new String(bytes, ISO_8859_1);
        };
        // Without its zero bytes, UTF-16 reads as ASCII.
        String plain = text.replace("\0", "");
        return type == IPL || !NOT_TEXT.matcher(plain).find() ? plain : "";
    }

    public BootEvent withData(byte[] other) {
        return new BootEvent(pcr, type, digest, Bytes.of(other));
    }

    private static String variable(byte[] bytes) {
        int length = bytes.length < HEADER ? -1 : numbers(bytes).getInt(16);
        return length < 0 || length > (bytes.length - HEADER) / 2
                ? ""
                : new String(bytes, HEADER, 2 * length, UTF_16LE);
    }

    private static String path(byte[] bytes) {
        ByteBuffer nodes = numbers(bytes);
        StringBuilder path = new StringBuilder();
        for (int at = HEADER, length; at + 4 <= bytes.length; at += length) {
            length = nodes.getChar(at + 2);
            if (length < 4 || length > bytes.length - at) {
                break;
            }
            if (nodes.getShort(at) == FILE_PATH_NODE) {
                path.append(new String(bytes, at + 4, (length - 4) & ~1, UTF_16LE));
            }
        }
        return path.toString();
    }

    private static ByteBuffer numbers(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
