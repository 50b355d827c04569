package dev.sporf.internal.daemon.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * One message: {@code u32 length ‖ u8 op ‖ u32 id ‖ payload}, where the length is the payload's. The id ties an answer
 * to its request, so that many can be under way and be answered in any order.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Frame(Op op, int id, byte[] payload) {
    public static final byte[] EMPTY = {};

    /** The largest payload before the {@link Hello} is through. */
    public static final int MAX_HELLO = 1 << 10;

    /** The largest on a connection that signs. */
    public static final int MAX_SIGNING = 256 << 10;

    /** The largest on a connection for proofs. */
    public static final int MAX_PROOF = 8 << 20;

    static final int HEADER_BYTES = 9;

    public Frame reply(byte[] answer) {
        return new Frame(Op.REPLY, id, answer);
    }

    public Frame reply(boolean answer) {
        return reply(new Payload().flag(answer).toArray());
    }

    public Frame refusal(String reason) {
        return new Frame(Op.REFUSAL, id, reason.getBytes(UTF_8));
    }

    /**
     * Reads the payload, all of which the reader must take.
     *
     * @throws MalformedException if it is too short or too long
     */
    public <T> T read(Function<Cursor, T> reader) {
        Cursor cursor = new Cursor(payload);
        T value = reader.apply(cursor);
        cursor.requireEnd();
        return value;
    }

    /** Returns this answer, unless it is a refusal. */
    public Frame granted() throws RefusedException {
        if (op == Op.REFUSAL) {
            throw new RefusedException(new String(payload, UTF_8));
        }
        return this;
    }

    /** The whole frame, for a write that needs no {@link Outbox}. */
    public ByteBuffer toBuffer() {
        return putHeader(ByteBuffer.allocate(HEADER_BYTES + payload.length))
                .put(payload)
                .flip();
    }

    @SuppressWarnings("EnumOrdinal")
    ByteBuffer putHeader(ByteBuffer buffer) {
        return buffer.putInt(payload.length).put((byte) op.ordinal()).putInt(id);
    }

    public boolean isAnswer() {
        return op == Op.REPLY || op == Op.REFUSAL;
    }
}
