package dev.sporf.internal.statics;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The proofs of one quoted static tree. All visitors of a page ask the same question, so answers are kept. */
public final class StaticProofs {
    private static final long KEPT_BYTES = 8 << 20;

    private record Asked(String query, boolean gzip) {}

    private final StaticTree tree;
    private final byte[] opening;
    private final Map<Asked, byte[]> answers = new ConcurrentHashMap<>();
    private final AtomicLong room = new AtomicLong(KEPT_BYTES);

    StaticProofs(Epoch epoch, StaticProof.Tree leaf, StaticTree tree) {
        this.tree = tree;
        JsonObject shared = new JsonObject().put("epoch", epoch.toJson()).put("tree", leaf.toJson());
        String json = shared.toString();
        this.opening = (json.substring(0, json.length() - 1) + ",").getBytes(US_ASCII);
    }

    /** Answers for static files, whose tree stays beside them wherever the run's tree is, and passes the rest on. */
    public static Proofs before(Proofs rest, StaticContent content) {
        return question -> {
            if (!(question.resource() instanceof Resource.OfStaticFiles files)) {
                return rest.find(question);
            }
            boolean gzip = question.acceptsGzip();
            Answer.Body body =
                    new Answer.Whole(content.proofs().answer(files.query().text(), gzip, files::paths));
            return Pending.of(
                    new Answer(200, Answer.Form.JSON, body, gzip ? Map.of("Content-Encoding", "gzip") : Map.of()));
        };
    }

    /**
     * The proof's JSON, which the caller must not change. A path that is not in the tree is left out.
     *
     * @param paths reads the query, if its answer is not known
     */
    public byte[] answer(String query, boolean gzip, Supplier<List<String>> paths) {
        Asked question = new Asked(query, gzip);
        byte[] answer = answers.get(question);
        if (answer == null) {
            answer = write(paths.get(), gzip);
            if (room.addAndGet(-(answer.length + (long) query.length())) >= 0) {
                answers.put(question, answer);
            }
        }
        return answer;
    }

    private byte[] write(List<String> paths, boolean gzip) {
        List<JsonObject> files = paths.stream()
                .flatMap(path -> tree.prove(path).stream())
                .map(StaticProof.File::toJson)
                .toList();
        byte[] rest = Json.write(new JsonObject().put("files", files));
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        answer.writeBytes(opening);
        answer.write(rest, 1, rest.length - 1); // The opening has the brace.
        return gzip ? Answer.gzip(answer.toByteArray()) : answer.toByteArray();
    }
}
