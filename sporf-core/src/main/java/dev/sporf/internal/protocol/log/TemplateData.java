package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * The part of an entry that a replay authenticates: a list of fields, each after its little-endian length.
 *
 * @param digest {@code <algorithm>:<hex>}
 */
record TemplateData(String digest, String name, List<Bytes> furtherFields) {
    private static final String AFTER_ALGORITHM = ":\0";

    static TemplateData parse(byte[] data) {
        ByteBuffer in = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN);
        String digest = digestOf(field(in));
        String name = nameOf(field(in));
        List<Bytes> furtherFields = new ArrayList<>();
        while (in.hasRemaining()) {
            furtherFields.add(Bytes.of(field(in)));
        }
        return new TemplateData(digest, name, List.copyOf(furtherFields));
    }

    static byte[] encode(String algorithm, byte[] digest, byte[] name, List<byte[]> furtherFields) {
        byte[] digestField = new Encoder()
                .raw((algorithm + AFTER_ALGORITHM).getBytes(US_ASCII))
                .raw(digest)
                .toArray();
        byte[] nameField = Arrays.copyOf(name, name.length + 1);
        Encoder data = new Encoder().raw(prefixed(digestField)).raw(prefixed(nameField));
        furtherFields.forEach(field -> data.raw(prefixed(field)));
        return data.toArray();
    }

    static byte[] prefixed(byte[] field) {
        return new Encoder().u32(Integer.reverseBytes(field.length)).raw(field).toArray();
    }

    private static byte[] field(ByteBuffer in) {
        int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new MalformedException("a field runs past the end of the template data");
        }
        byte[] field = new byte[length];
        in.get(field);
        return field;
    }

    private static String digestOf(byte[] field) {
        int end = new String(field, ISO_8859_1).indexOf(AFTER_ALGORITHM);
        if (end < 1) {
            throw new MalformedException("the digest does not name its algorithm");
        }
        String hex = HexFormat.of().formatHex(field, end + AFTER_ALGORITHM.length(), field.length);
        return new String(field, 0, end, UTF_8) + ":" + hex;
    }

    private static String nameOf(byte[] field) {
        if (field.length == 0 || field[field.length - 1] != 0) {
            throw new MalformedException("the name does not end in a zero byte");
        }
        return new String(field, 0, field.length - 1, UTF_8);
    }
}
