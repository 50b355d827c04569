package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * A proof or a refusal, ready for HTTP.
 *
 * @param ownFields those beyond what its status and form imply
 */
public record Answer(int status, Form form, Body body, Map<String, String> ownFields) {
    public static final Answer CROWDED =
            notNow("Too many requests wait for a proof (sporf.proofs.max-waiting). Ask again.");

    private static final Set<Form> GZIPPED =
            Set.of(Form.GZIPPED_JSON, Form.GZIPPED_ENTRIES, Form.GZIPPED_SHARED_ENTRIES);

    /** What another client could have had gzipped. */
    private static final Set<Form> PLAIN = Set.of(Form.PLAIN_JSON, Form.ENTRIES, Form.SHARED_ENTRIES);

    /** Decides the response's fields. */
    public enum Form {
        JSON,
        /** JSON that a client could have had gzipped. */
        PLAIN_JSON,
        GZIPPED_JSON,
        PROBLEM,
        DENSE_SEAL,
        /** Entries of one of this node's logs. */
        ENTRIES,
        GZIPPED_ENTRIES,
        /** Entries from the shared store or a back end, which nobody has checked. */
        SHARED_ENTRIES,
        GZIPPED_SHARED_ENTRIES
    }

    public sealed interface Body {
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

    /** A log's entries are written as they go, since they may be many. */
    public record Entries(ServedLog log, int from, int to) implements Body {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            log.writeTo(out, from, to);
        }
    }

    /** Hashes repeat or are random, so a longer search finds little more. */
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 4096);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    public Answer(int status, Form form, Body body) {
        this(status, form, body, Map.of());
    }

    public static Answer json(JsonObject document) {
        return of(200, document);
    }

    public static Answer denseSeal(byte[] seal) {
        return new Answer(200, Form.DENSE_SEAL, new Whole(seal));
    }

    public static Answer entries(ServedLog log, LogRange range) throws NoProofException {
        if (!range.isWithin(log)) {
            throw NoProofException.unknown("This log has " + log.count() + " entries.");
        }
        return new Answer(200, Form.ENTRIES, new Entries(log, range.from(), range.to()));
    }

    /** The same, gzipped for a client that accepts it and asks for no more than a block, as verifiers do. */
    static Answer entries(ServedLog log, LogRange range, Question question) throws NoProofException {
        Answer plain = entries(log, range);
        return question.acceptsGzip() && range.to() - range.from() <= ServedLog.BLOCK_ENTRIES
                ? new Answer(200, Form.GZIPPED_ENTRIES, new Whole(log.gzipped(range)))
                : plain;
    }

    public static Answer problem(int status, String detail) {
        return of(status, new Problem(status, detail).toJson());
    }

    public static Answer refusal(NoProofException refusal) {
        return of(refusal.status(), refusal.toJson());
    }

    public static Answer malformed(MalformedException cause) {
        return problem(400, "Malformed request: " + cause.getMessage() + ".");
    }

    public static Answer notNow(String detail) {
        return problem(503, detail);
    }

    static Answer of(int status, JsonObject document) {
        return new Answer(status, status == 200 ? Form.JSON : Form.PROBLEM, new Whole(Json.write(document)));
    }

    /** For the proofs of one-time keys, which repeat most of a key and of a path for each one. */
    static Answer repetitiveJson(JsonObject document, Question question) {
        byte[] json = Json.write(document);
        return question.acceptsGzip()
                ? new Answer(200, Form.GZIPPED_JSON, new Whole(gzip(json)))
                : new Answer(200, Form.PLAIN_JSON, new Whole(json));
    }

    public static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new QuickGzip(packed)) {
            gzip.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    /** This answer, gzipped if it is another node's or a back end's entries and the client accepts that. */
    public Answer packedFor(Question question) {
        return form == Form.SHARED_ENTRIES && question.acceptsGzip() && body instanceof Whole whole
                ? new Answer(status, Form.GZIPPED_SHARED_ENTRIES, new Whole(gzip(whole.bytes())))
                : this;
    }

    /**
     * The response's fields, but for its length.
     *
     * @param scope who may cache a log's entries: {@code "public, "}, {@code "private, "} or nothing
     */
    public Map<String, String> fields(String scope) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("Content-Type", mediaType());
        fields.put("Cache-Control", caching(scope));
        if (status == 503) {
            fields.put("Retry-After", "1");
        }
        if (GZIPPED.contains(form) || PLAIN.contains(form)) {
            fields.put("Vary", "Accept-Encoding");
        }
        if (GZIPPED.contains(form)) {
            fields.put("Content-Encoding", "gzip");
        }
        fields.putAll(ownFields);
        return fields;
    }

    private String mediaType() {
        return switch (form) {
            case JSON, PLAIN_JSON, GZIPPED_JSON -> "application/json";
            case PROBLEM -> Problem.MEDIA_TYPE;
            case DENSE_SEAL, ENTRIES, GZIPPED_ENTRIES, SHARED_ENTRIES, GZIPPED_SHARED_ENTRIES ->
                "application/octet-stream";
        };
    }

    private String caching(String scope) {
        return switch (form) {
            case ENTRIES, GZIPPED_ENTRIES -> scope + "max-age=31536000, immutable";
            // A cache must not keep a damaged copy for long.
            case SHARED_ENTRIES, GZIPPED_SHARED_ENTRIES -> scope + "max-age=10";
            default -> "no-store";
        };
    }
}
