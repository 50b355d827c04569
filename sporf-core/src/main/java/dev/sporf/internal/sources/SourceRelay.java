package dev.sporf.internal.sources;

import static java.util.Objects.requireNonNullElse;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.MalformedException;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Passes on the proofs of an application's back ends. It keeps and checks none: the client does that. */
public final class SourceRelay {
    /** Each holds a connection to a back end, mostly while that waits for a quote. */
    static final int MAX_PROOFS = 512;

    /** Each holds a block in memory. */
    static final int MAX_LOGS = 16;

    private static final String ATTRIBUTE = SourceRelay.class.getName();

    /** Behind a filter that is not async, a thread is held this long. Nothing would ever be relayed otherwise. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final Answer NOT_YET = Answer.notNow("The back end has not answered yet. Ask again.");
    private static final Answer BUSY = Answer.notNow("Too many requests wait for a back end's proof. Ask again.");

    private static final SourceRelay NONE = new SourceRelay(Map.of());

    private record Link(BackEnd backEnd, Semaphore proofs, Semaphore logs) {}

    private final Map<String, Link> links;

    /** Takes the back ends by their clients' names. Each has its own places, so a slow one holds up no other. */
    public SourceRelay(Map<String, BackEnd> backEnds) {
        links = backEnds.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey,
                        named -> new Link(named.getValue(), new Semaphore(MAX_PROOFS), new Semaphore(MAX_LOGS))));
    }

    /** Turns sources on for an application. */
    public void install(ServletContext context) {
        context.setAttribute(ATTRIBUTE, this);
    }

    /** These proofs, and those of the back ends of the request's application. */
    public static Proofs before(Proofs rest, ServletRequest request) {
        return requireNonNullElse(of(request), NONE).before(rest);
    }

    Proofs before(Proofs rest) {
        return question ->
                question.resource() instanceof Resource.OfSource source ? find(source, question) : rest.find(question);
    }

    static @Nullable SourceRelay of(ServletRequest request) {
        ServletContext context = request.getServletContext();
        return context != null && context.getAttribute(ATTRIBUTE) instanceof SourceRelay relay ? relay : null;
    }

    private Pending find(Resource.OfSource source, Question question) {
        Link link = links.get(source.via().get(0));
        if (link == null) {
            return Pending.of(Answer.problem(404, "This server has no client of that name that lists sources."));
        }
        String resource = source.onward();
        boolean isLog = source.proof() instanceof Resource.OfLog;
        if (source.proof() instanceof Resource.OfLog log
                && log.range().to() - log.range().from() > ServedLog.BLOCK_ENTRIES) {
            throw new MalformedException("ask for at most " + ServedLog.BLOCK_ENTRIES + " entries of a source's log");
        }
        Semaphore places = isLog ? link.logs() : link.proofs();
        if (!question.query().mayWait() || !places.tryAcquire()) {
            return Pending.of(BUSY);
        }
        return holding(places, link.backEnd().ask(resource, source.proof())).map(answer -> answer.packedFor(question));
    }

    /** Taking the answer frees its place too, since Jetty may never say that a request has ended once a write fails. */
    private static Pending holding(Semaphore places, CompletableFuture<Answer> answer) {
        AtomicBoolean isHeld = new AtomicBoolean(true);
        Runnable release = () -> {
            answer.cancel(false);
            if (isHeld.getAndSet(false)) {
                places.release();
            }
        };
        Supplier<Answer> take = () -> {
            release.run();
            return answer.isCancelled() ? NOT_YET : answer.join();
        };
        return new Pending(answer, PATIENCE, take, release);
    }
}
