package dev.sporf.timeserver;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.protocol.log.ServedLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A body in parts, so that a long log is never copied whole. */
record Parts(long length, Iterator<byte[]> each) {
    static Parts of(Answer.Body body) {
        if (body instanceof Answer.Whole whole) {
            return new Parts(whole.bytes().length, List.of(whole.bytes()).iterator());
        }
        Answer.Entries all = (Answer.Entries) body;
        Iterator<byte[]> blocks = Stream.iterate(
                        all.from(), from -> from < all.to(), from -> from + ServedLog.BLOCK_ENTRIES)
                .map(from -> new Answer.Entries(all.log(), from, Math.min(all.to(), from + ServedLog.BLOCK_ENTRIES)))
                .map(block -> write(block, new ByteArrayOutputStream()).toByteArray())
                .iterator();
        return new Parts(write(all, new Counter()).length, blocks);
    }

    private static <T extends OutputStream> T write(Answer.Body body, T out) {
        try {
            body.writeTo(out);
            return out;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Counter extends OutputStream {
        private long length;

        @Override
        public void write(int b) {
            length++;
        }

        @Override
        public void write(byte[] bytes, int offset, int count) {
            length += count;
        }
    }
}
