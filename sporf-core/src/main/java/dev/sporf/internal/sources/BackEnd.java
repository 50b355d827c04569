package dev.sporf.internal.sources;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Answer.Form;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.Problem;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The proof resources of the server that one client calls. What goes wrong on the way there is not told to strangers. */
public final class BackEnd {
    /** Room for the largest seal, or a block of a log with signatures in it. */
    static final int MAX_BYTES = 4 << 20;

    private static final Logger log = LoggerFactory.getLogger(BackEnd.class);
    private static final Answer NO_ANSWER = Answer.notNow("The back end gave no proof. Ask again.");
    private static final Answer NOT_THERE =
            Answer.problem(404, "The back end serves no proofs there. Its client's URL must include its context path.");

    /** Sends a GET and follows no redirect. A body past the limit fails it, and cancelling it ends the exchange. */
    public interface Transport {
        CompletableFuture<HttpResponse<byte[]>> get(URI uri, int limit);
    }

    private final Transport transport;

    /** A client's URL may go on past the context path, so each beginning of it is tried until one gives a proof. */
    private volatile List<String> bases;

    public BackEnd(URI url, Transport transport) {
        this.transport = transport;
        List<String> all = new ArrayList<>();
        String path = url.getRawPath().replaceFirst("/*$", "/");
        for (int end = 0; end >= 0; end = path.indexOf('/', end + 1)) {
            all.add(url.resolve(path.substring(0, end) + Protocol.RESOURCES).toString());
        }
        this.bases = List.copyOf(all);
    }

    /** Never fails. Cancel it to stop asking. */
    CompletableFuture<Answer> ask(String resource, Resource proof) {
        Asking asking = new Asking(resource, proof, new CompletableFuture<>());
        ask(asking, bases, NOT_THERE);
        return asking.answer();
    }

    private record Asking(String resource, Resource proof, CompletableFuture<Answer> answer) {}

    private void ask(Asking asking, List<String> untried, Answer soFar) {
        if (untried.isEmpty() || asking.answer().isDone()) {
            asking.answer().complete(soFar);
            return;
        }
        String base = untried.get(0);
        var exchange = transport.get(URI.create(base + asking.resource()), MAX_BYTES);
        var unused = asking.answer().whenComplete((answer, failure) -> exchange.cancel(true));
        var unusedToo = exchange.whenComplete((response, failure) -> {
            Answer answer = failure == null ? toAnswer(response, asking.proof()) : null;
            if (answer == null) {
                log.debug("No proof came from {}: {}", base, failure == null ? response.statusCode() : failure);
                boolean isAbsent = failure == null && response.statusCode() == 404;
                ask(asking, untried.subList(1, untried.size()), isAbsent ? soFar : NO_ANSWER);
            } else if (answer.status() == 404) {
                ask(asking, untried.subList(1, untried.size()), answer);
            } else {
                bases = List.of(base);
                asking.answer().complete(answer);
            }
        });
    }

    /** Null for what is neither the proof nor word that there is none. None of the back end's fields goes on. */
    private static @Nullable Answer toAnswer(HttpResponse<byte[]> response, Resource proof) {
        int status = response.statusCode();
        String type = response.headers().firstValue("Content-Type").orElse("");
        Answer.Whole body = new Answer.Whole(response.body());
        boolean isLog = proof instanceof Resource.OfLog;
        boolean isBinary = type.startsWith("application/octet-stream");
        if (status == 200 && (isLog ? isBinary : type.startsWith("application/json"))) {
            return new Answer(status, isLog ? Form.SHARED_ENTRIES : Form.JSON, body);
        }
        if (status == 200
                && isBinary
                && proof instanceof Resource.OfSeal seal
                && seal.had().isPresent()) {
            return Answer.denseSeal(response.body());
        }
        boolean isRefusal = (status == 404 || status == 410) && type.startsWith(Problem.MEDIA_TYPE);
        return isRefusal ? new Answer(status, Form.PROBLEM, body) : null;
    }
}
