package dev.sporf.internal.statics;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** The proofs of one quoted static tree. All visitors of a page ask the same question, so answers are kept. */
public final class StaticProofs {
    private static final long KEPT_BYTES = 8 << 20;

    private record Question(String query, boolean gzip) {}

    private final StaticTree tree;
    private final byte[] opening;
    private final Map<Question, byte[]> answers = new ConcurrentHashMap<>();
    private final AtomicLong room = new AtomicLong(KEPT_BYTES);

    StaticProofs(Epoch epoch, StaticProof.Tree leaf, StaticTree tree) {
        this.tree = tree;
        JsonObject shared = new JsonObject().put("epoch", epoch.toJson()).put("tree", leaf.toJson());
        String json = shared.toString();
        this.opening = (json.substring(0, json.length() - 1) + ",").getBytes(US_ASCII);
    }

    /**
     * The proof's JSON, which the caller must not change. A path that is not in the tree is left out.
     *
     * @param paths reads the query, if its answer is not known
     */
    public byte[] answer(String query, boolean gzip, Supplier<List<String>> paths) throws IOException {
        Question question = new Question(query, gzip);
        byte[] answer = answers.get(question);
        if (answer == null) {
            answer = write(paths.get(), gzip);
            if (room.addAndGet(-(answer.length + (long) query.length())) >= 0) {
                answers.put(question, answer);
            }
        }
        return answer;
    }

    private byte[] write(List<String> paths, boolean gzip) throws IOException {
        List<JsonObject> files = paths.stream()
                .flatMap(path -> tree.prove(path).stream())
                .map(StaticProof.File::toJson)
                .toList();
        byte[] rest = Json.write(new JsonObject().put("files", files));
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        try (OutputStream out = gzip ? new QuickGzip(answer) : answer) {
            out.write(opening);
            out.write(rest, 1, rest.length - 1); // The opening has the brace.
        }
        return answer.toByteArray();
    }

    /** Hashes repeat or are random, so a longer search finds little more. */
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, 4096);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
