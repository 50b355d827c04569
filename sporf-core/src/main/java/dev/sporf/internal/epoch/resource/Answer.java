package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.guard.Refusal;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** A proof or a refusal, ready for HTTP. */
public record Answer(int status, Form form, Body body) {
    /** Decides the response's fields. */
    public enum Form {
        JSON,
        /** JSON that a client could have had gzipped. */
        PLAIN_JSON,
        GZIPPED_JSON,
        PROBLEM,
        /** Entries of one of this node's logs. */
        ENTRIES,
        /** Entries from the shared store, which nobody has checked. */
        SHARED_ENTRIES
    }

    /** A log's entries are written as they go, since they may be many. */
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    /** A body that is known whole. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Whole(byte[] bytes) implements Body {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            out.write(bytes);
        }
    }

    /** The guard's answer, which has fields of its own. */
    public record Refused(Refusal refusal) implements Body {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            out.write(refusal.denial().document());
        }
    }

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    public static Answer refusal(NoProofException refusal) {
        return problem(refusal.status(), refusal.toJson());
    }

    public static Answer refusal(Refusal refusal) {
        return new Answer(refusal.denial().status(), Form.PROBLEM, new Refused(refusal));
    }

    public static Answer malformed(MalformedException cause) {
        return problem(400, new Problem(400, "Malformed request: " + cause.getMessage() + ".").toJson());
    }

    public static Answer notNow(String detail) {
        return refusal(NoProofException.notNow(detail));
    }

    static Answer problem(int status, JsonObject document) {
        return new Answer(status, Form.PROBLEM, new Whole(Json.write(document)));
    }

    static Answer json(JsonObject document) {
        return new Answer(200, Form.JSON, new Whole(Json.write(document)));
    }

    /** For the proofs of one-time keys, which repeat most of a key and of a path for each one. */
    static Answer repetitiveJson(JsonObject document, Question question) {
        if (!question.acceptsGzip()) {
            return new Answer(200, Form.PLAIN_JSON, new Whole(Json.write(document)));
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new QuickGzip(packed)) {
            gzip.write(Json.write(document));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Answer(200, Form.GZIPPED_JSON, new Whole(packed.toByteArray()));
    }
}
