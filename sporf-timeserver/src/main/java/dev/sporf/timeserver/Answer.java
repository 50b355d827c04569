package dev.sporf.timeserver;

import dev.sporf.internal.guard.Refusal;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A response. Its body comes in parts, so that a long log is never copied whole. */
record Answer(int status, Map<String, String> headers, long length, Iterator<byte[]> parts) {
    static final String METHODS = "GET, HEAD, OPTIONS";

    static Answer json(JsonObject document) {
        return whole(200, Map.of("Content-Type", "application/json"), Json.write(document));
    }

    static Answer of(EnrolmentService.Reply reply) {
        return reply.status() == 200 ? json(reply.body()) : problem(reply.status(), reply.body());
    }

    static Answer problem(int status, String detail) {
        return problem(status, new Problem(status, detail).toJson());
    }

    private static Answer problem(int status, JsonObject document) {
        Map<String, String> headers = new HashMap<>(Map.of("Content-Type", Problem.MEDIA_TYPE));
        if (status == 405) {
            headers.put("Allow", METHODS);
        } else if (status == 503) {
            headers.put("Retry-After", Long.toString(TimeAuthority.PERIOD.toSeconds()));
        }
        return whole(status, headers, Json.write(document));
    }

    static Answer of(Refusal refusal) {
        Map<String, String> headers = new HashMap<>();
        headers.put("Content-Type", Problem.MEDIA_TYPE);
        headers.put("Access-Control-Expose-Headers", PuzzleFields.PUZZLE + ", Retry-After");
        refusal.forEachField(headers::put);
        return whole(refusal.denial().status(), headers, refusal.denial().document());
    }

    static Answer preflight() {
        Map<String, String> headers = Map.of(
                "Allow",
                METHODS,
                "Access-Control-Allow-Methods",
                METHODS,
                "Access-Control-Allow-Headers",
                "*",
                "Access-Control-Max-Age",
                "86400");
        return whole(204, headers, new byte[0]);
    }

    static Answer entries(ServedLog log, LogRange range) {
        Map<String, String> headers = Map.of(
                "Content-Type", "application/octet-stream",
                "Cache-Control", "public, max-age=31536000, immutable");
        Iterator<byte[]> blocks = Stream.iterate(
                        range.from(), from -> from < range.to(), from -> from + ServedLog.BLOCK_ENTRIES)
                .map(from -> write(
                        log, from, Math.min(range.to(), from + ServedLog.BLOCK_ENTRIES), new ByteArrayOutputStream()))
                .map(ByteArrayOutputStream::toByteArray)
                .iterator();
        return new Answer(200, headers, write(log, range.from(), range.to(), new Counter()).length, blocks);
    }

    private static Answer whole(int status, Map<String, String> headers, byte[] body) {
        return new Answer(status, headers, body.length, List.of(body).iterator());
    }

    private static <T extends OutputStream> T write(ServedLog log, int from, int to, T out) {
        try {
            log.writeTo(out, from, to);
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
