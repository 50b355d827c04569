package dev.sporf.internal.daemon.link;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Requests for proofs, and their answers. */
public final class Questions {
    private static final int MAX_BODY_BYTES = Frame.MAX_PROOF - 1024;

    /** Gives up as soon as a body would outgrow a frame. */
    private static final class BoundedBody extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            if (length > MAX_BODY_BYTES - count) {
                throw new MalformedException(
                        "the answer would take " + (Frame.MAX_PROOF >> 20) + " MB or more; ask for fewer entries");
            }
            super.write(bytes, offset, length);
        }
    }

    private Questions() {}

    public static byte[] of(Question question) {
        return new Payload()
                .text(question.path())
                .text(question.query().text())
                .flag(question.acceptsGzip())
                .toArray();
    }

    public static Question read(Cursor in) {
        return new Question(in.text(), in.text(), in.flag());
    }

    public static byte[] ofAnswer(Answer answer) throws IOException {
        BoundedBody body = new BoundedBody();
        try {
            answer.body().writeTo(body);
        } catch (MalformedException tooLarge) {
            return ofAnswer(Answer.malformed(tooLarge));
        }
        return new Payload()
                .integer(answer.status())
                .text(answer.form().name())
                .bytes(body.toByteArray())
                .toArray();
    }

    public static Answer readAnswer(Cursor in) {
        return new Answer(in.integer(), in.constant(Answer.Form.class), new Answer.Whole(in.bytes()));
    }
}
