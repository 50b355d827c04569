package dev.sporf.internal.daemon.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads a payload. Whatever is wrong with it is a {@link MalformedException}. */
public final class Cursor {
    private static final int MAX_ITEMS = 1 << 16;

    private final ByteBuffer bytes;

    Cursor(byte[] payload) {
        this.bytes = ByteBuffer.wrap(payload);
    }

    public boolean flag() {
        return require(1).get() != 0;
    }

    public int integer() {
        return require(Integer.BYTES).getInt();
    }

    /** From 0 up. */
    public long number() {
        long number = require(Long.BYTES).getLong();
        if (number < 0) {
            throw new MalformedException("a negative number");
        }
        return number;
    }

    public Duration duration() {
        return Duration.ofNanos(number());
    }

    public byte[] bytes() {
        int length = integer();
        int start = skip(length);
        return Arrays.copyOfRange(bytes.array(), start, start + length);
    }

    public String text() {
        return string(UTF_8);
    }

    public String latin1() {
        return string(ISO_8859_1);
    }

    public Hash hash() {
        return Hash.at(bytes.array(), skip(Sha256.LENGTH));
    }

    public <E extends Enum<E>> E constant(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw new MalformedException("no " + type.getSimpleName() + " is called " + Text.printable(name), e);
        }
    }

    public <T> List<T> list(Function<Cursor, T> reader) {
        int count = integer();
        if (count < 0 || count > MAX_ITEMS) {
            throw new MalformedException("a list of " + count + " items");
        }
        List<T> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public <T> Optional<T> optional(Function<Cursor, T> reader) {
        return flag() ? Optional.of(reader.apply(this)) : Optional.empty();
    }

    void requireEnd() {
        if (bytes.hasRemaining()) {
            throw new MalformedException(bytes.remaining() + " bytes after the end of a message");
        }
    }

    private String string(Charset charset) {
        int length = integer();
        return new String(bytes.array(), skip(length), length, charset);
    }

    /** Returns where the skipped bytes begin. */
    private int skip(int length) {
        int start = require(length).position();
        bytes.position(start + length);
        return start;
    }

    private ByteBuffer require(int length) {
        if (length < 0 || bytes.remaining() < length) {
            throw new MalformedException("a message that is cut short");
        }
        return bytes;
    }
}
