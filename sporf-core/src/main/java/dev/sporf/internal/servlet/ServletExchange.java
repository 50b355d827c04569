package dev.sporf.internal.servlet;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.servlet.ExchangeState.Event;
import dev.sporf.internal.servlet.ExchangeState.Phase;
import dev.sporf.internal.servlet.body.HeldBody;
import dev.sporf.internal.servlet.stream.OpenStreams;
import dev.sporf.internal.servlet.stream.SessionWatch;
import dev.sporf.internal.servlet.stream.SignedStream;
import dev.sporf.internal.signing.BadRequestException;
import dev.sporf.internal.signing.FailurePolicy;
import dev.sporf.internal.signing.HeadSigner;
import dev.sporf.internal.signing.Provenance;
import dev.sporf.internal.signing.RequestFacts;
import dev.sporf.internal.signing.StreamHead;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its response, from the first dispatch to the last. It does nothing until {@link #begin}. */
public final class ServletExchange {
    private static final Logger log = LoggerFactory.getLogger(ServletExchange.class);
    private static final String ATTRIBUTE = ServletExchange.class.getName();

    private final Signing signing;
    private final ExchangeRequest request;
    private final Provenance provenance;
    private final AtomicBoolean admitted = new AtomicBoolean();
    private final Turn turn = new Turn();

    private volatile ExchangeResponse response;
    private volatile Reservation reservation = Reservation.NONE;
    private @Nullable RequestFacts client;
    private volatile @Nullable String subject;
    private volatile @Nullable AsyncCycle cycle;
    private volatile @Nullable SignedStream events;

    private ServletExchange(Signing signing, HttpServletRequest request, HttpServletResponse response) {
        this.signing = signing;
        this.provenance = request.getAttribute(Provenance.ATTRIBUTE) instanceof Provenance set ? set : Provenance.NONE;
        this.request = new ExchangeRequest(request, this);
        this.response = new ExchangeResponse(response, this);
    }

    public static @Nullable ServletExchange of(HttpServletRequest request) {
        return request.getAttribute(ATTRIBUTE) instanceof ServletExchange exchange ? exchange : null;
    }

    static ServletExchange open(Signing signing, HttpServletRequest request, HttpServletResponse response) {
        ServletExchange exchange = new ServletExchange(signing, request, response);
        request.setAttribute(ATTRIBUTE, exchange);
        return exchange;
    }

    /**
     * Makes the early checks and starts to hold the response back.
     *
     * @param current the request as the caller sees it, which may know its user
     * @return false if the request has been answered, and its handler must not run
     */
    public boolean begin(HttpServletRequest current) throws IOException {
        if (current.getDispatcherType() == DispatcherType.INCLUDE
                || response.state().on(Event.DECIDE) != Phase.UNDECIDED) {
            noteSubject(current);
            return true;
        }
        if (Door.cameLate(request)) {
            return true;
        }
        String refusal = signing.gate().enter();
        Door.routed(request);
        if (refusal != null) {
            return refuseEarly(refusal);
        }
        admitted.set(true);
        RequestFacts sent = signing.publicUrl().factsOf(request.asFirstSeen());
        if (response.hasBegun()) {
            return beginTooLate(sent);
        }
        if (!signing.admission().admitToKey(request.asFirstSeen(), response)) {
            leaveGate();
            return false;
        }
        if (!reserveKey()) {
            return refuseEarly("No one-time key became ready in time (sporf.keys.max-wait): requests come faster than"
                    + " sporf.keys.workers make keys.");
        }
        response.hold();
        client = sent;
        noteSubject(current);
        try {
            sent.check();
            request.checkBody();
            return true;
        } catch (BadRequestException e) {
            if (e.problem().status() == 503) {
                Problems.retrySoon(response);
            }
            response.replaceWith(e.problem());
            return false;
        }
    }

    /**
     * Takes word that the handler is going to stream something other than events, which cannot be signed.
     *
     * @return false if the request has been answered, and its handler must not run
     */
    public boolean admitStream() throws IOException {
        RequestFacts sent = client;
        if (sent == null || !response.isHolding() || response.stream().passUnsigned(HeldBody.STREAM)) {
            return true;
        }
        FailurePolicy.logUnsignable(sent, HeldBody.STREAM);
        response.replaceWith(new Problem(
                500, "The request was not carried out, since its answer cannot be signed: " + HeldBody.STREAM + "."));
        return false;
    }

    /** Whether the response is to be signed, and nothing of it has been sent. */
    public boolean isHolding() {
        return response.isHolding();
    }

    /** Signs the head of a topic's stream, and stops holding. Returns null if the response has failed, or goes unsigned. */
    public @Nullable StreamHead beginStream(StreamField field) throws IOException {
        return response.stream().beginStream(field);
    }

    public boolean hasFailed() {
        return response.hasFailed();
    }

    /** Whether the application has been given a session, in any dispatch. */
    public boolean hasShownSession() {
        return request.hasShownSession();
    }

    public OpenStreams streams() {
        return signing.streams();
    }

    /** The request as the client sent it; null unless the response is being signed. */
    @Nullable
    RequestFacts client() {
        return client;
    }

    /** The events that the handler is writing, once their head has been signed. */
    @Nullable
    SignedStream events() {
        return events;
    }

    HeadSigner headSigner() {
        return new HeadSigner(signing.signer(), requireNonNull(client), subject, reservation, provenance);
    }

    /** A stop does not wait for a stream: it cuts it. */
    SignedStream openEvents(StreamHead head, OutputStream container) {
        String path = requireNonNull(client).path();
        SessionWatch session = SessionWatch.of(request, hasShownSession());
        long maxSize = signing.limits().maxBodySize();
        SignedStream opened = new SignedStream(path, head, session, container, maxSize, streams(), this::abortIfFailed);
        events = opened;
        opened.start();
        leaveGate();
        return opened;
    }

    /** Keeps a stream whose handler has failed from being ended as if it were whole. */
    void failEvents() {
        SignedStream open = events;
        if (open != null) {
            open.fail();
        }
    }

    Signing signing() {
        return signing;
    }

    Provenance provenance() {
        return provenance;
    }

    Turn turn() {
        return turn;
    }

    ExchangeRequest request() {
        return request;
    }

    ExchangeResponse response() {
        return response;
    }

    /** Asks who the user is. Security filters know only while they are on the stack, so this is asked as they write. */
    public void noteSubject() {
        noteSubject(request);
    }

    HttpServletRequest rewrap(HttpServletRequest dispatched) {
        boolean hasOurs = dispatched instanceof ExchangeRequest
                || (dispatched instanceof ServletRequestWrapper wrapper && wrapper.isWrapperFor(ExchangeRequest.class));
        return hasOurs ? dispatched : new ExchangeRequest(dispatched, this);
    }

    /** An error page gets the container's own response, and begins a new body. */
    HttpServletResponse rewrap(HttpServletResponse dispatched) {
        boolean hasOurs = dispatched instanceof ExchangeResponse
                || (dispatched instanceof ServletResponseWrapper wrapper && wrapper.isWrapperFor(response));
        if (hasOurs) {
            response.resume();
            return dispatched;
        }
        response = response.giveWayTo(dispatched);
        return response;
    }

    void leaveDispatch() {
        boolean isSuspended = turn.isSuspending();
        turn.leaveDispatch();
        if (cycle == null) {
            close();
        } else if (!isSuspended) {
            leaveGate();
        }
        abortIfFailed();
    }

    void startedAsync(AsyncContext container) {
        cycle = new AsyncCycle(container);
        turn.suspend();
    }

    /** The newest async cycle. */
    AsyncCycle cycle() {
        return requireNonNull(cycle);
    }

    /** After a failed write, an emitter waits for the container to end the request. The container knows of none. */
    void abortIfFailed() {
        AsyncCycle current = cycle;
        AsyncContext container =
                current == null || turn.isDispatching() || !response.hasFailed() ? null : current.abort();
        if (container == null) {
            return;
        }
        try {
            complete(container);
        } catch (IllegalStateException e) {
            log.debug("The container had already ended a failed request", e);
        }
    }

    /** Signs first, since no filter runs after an async request is completed. */
    void complete(AsyncContext container) {
        try {
            finish();
        } catch (IOException e) {
            log.debug("A client left before its response was sent", e);
        } finally {
            leaveGate(); // After a failed write, Jetty tells no listener that the request has ended.
            container.complete();
        }
    }

    /** Signs and sends what is held, if anything. */
    void finish() throws IOException {
        if (client == null) {
            return;
        }
        noteSubject();
        response.releaseEvents();
        SignedStream open = events;
        if (open != null) {
            open.end();
            return;
        }
        ExchangeResponse held = response;
        HeldBody body = held.take();
        if (body != null) {
            new Delivery(signing, headSigner(), (HttpServletResponse) held.getResponse()).deliver(body);
        }
    }

    /** Answers a failure that Sporf caused, or that no error page will follow. Any other is the container's. */
    boolean recover(Exception failure) throws IOException {
        SignedStream open = events;
        if (open != null && !open.isCut()) {
            open.failAndClose();
            return false;
        }
        if (turn.isOnErrorPage() && response.isHolding() && !response.hasFailed()) {
            log.error("The error page of a signed route failed", failure);
            response.replaceWith(new Problem(500, "The request failed, and so did its error page."));
        } else if (!response.hasFailed()) {
            response.leaveToContainer();
            return false;
        }
        log.debug("Sporf answers in place of a handler that failed", failure);
        finish();
        return true;
    }

    /** Frees what the exchange holds. An error page may still follow, and is still signed. */
    void close() {
        leaveGate();
        request.closeBody();
        SignedStream open = events;
        if (open != null) {
            open.release();
        }
    }

    /** From now on a stop does not wait for this exchange. */
    public void leaveGate() {
        if (admitted.getAndSet(false)) {
            reservation.cancel();
            signing.gate().leave();
        }
    }

    private boolean reserveKey() {
        Reservation reserved = signing.signer()
                .reserve(
                        () -> request.getHeader(Protocol.LEASE),
                        signing.onFailure().insistsOnKey());
        if (reserved == null) {
            signing.gate().countRefusal();
            leaveGate();
            return false;
        }
        reservation = reserved;
        return true;
    }

    private boolean beginTooLate(RequestFacts sent) {
        String cause = "a filter or another handler had already begun the response."
                + " List the route in sporf.paths, so that signing begins first";
        if (!signing.onFailure().excuses(sent, cause)) {
            throw new IllegalStateException("This route must be signed, but " + cause);
        }
        leaveGate();
        return true;
    }

    private boolean refuseEarly(String refusal) throws IOException {
        if (!signing.onFailure().insistsOnKey()) {
            return true;
        }
        Problems.retrySoon(response);
        Problems.send(response, new Problem(503, refusal + " The request was not carried out."));
        return false;
    }

    private void noteSubject(HttpServletRequest current) {
        if (client != null && subject == null && !turn.excludesCaller()) {
            subject = signing.subjects().apply(current);
        }
    }
}
