package dev.sporf.internal.daemon.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Writes what a {@link Cursor} reads. Every signature passes through two, so it takes no lock and seldom grows. */
public final class Payload {
    private static final int USUAL_BYTES = 768;

    private ByteBuffer bytes = ByteBuffer.allocate(USUAL_BYTES);

    public Payload flag(boolean flag) {
        room(1).put((byte) (flag ? 1 : 0));
        return this;
    }

    public Payload integer(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Payload number(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Payload duration(Duration duration) {
        return number(Math.max(0, duration.toNanos()));
    }

    public Payload bytes(byte[] value) {
        room(Integer.BYTES + value.length).putInt(value.length).put(value);
        return this;
    }

    public Payload text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    /** For a string that stands for bytes, as in a signature base. */
    public Payload latin1(String text) {
        return bytes(text.getBytes(ISO_8859_1));
    }

    public Payload hash(Hash hash) {
        room(Sha256.LENGTH).put(hash.bytes());
        return this;
    }

    public <T> Payload list(List<T> items, BiConsumer<Payload, T> writer) {
        integer(items.size());
        items.forEach(item -> writer.accept(this, item));
        return this;
    }

    public <T> Payload optional(Optional<T> value, BiConsumer<Payload, T> writer) {
        flag(value.isPresent());
        value.ifPresent(present -> writer.accept(this, present));
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(Math.max(2 * bytes.capacity(), bytes.position() + needed))
                    .put(bytes.flip());
        }
        return bytes;
    }
}
