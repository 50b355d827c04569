package dev.sporf.internal.servlet;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Problem;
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
    private final AtomicBoolean admitted = new AtomicBoolean();
    private final AfterDispatch afterDispatch = new AfterDispatch();
    private final Fence fence = new Fence();

    private volatile ExchangeResponse response;
    private volatile Reservation reservation = Reservation.NONE;
    private @Nullable ClientRequest client;
    private volatile @Nullable String subject;
    private boolean decided;
    private volatile @Nullable AsyncCycle cycle;
    private volatile @Nullable SignedStream events;
    private boolean onErrorPage;
    private boolean async;

    private ServletExchange(Signing signing, HttpServletRequest request, HttpServletResponse response) {
        this.signing = signing;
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
        if (decided || current.getDispatcherType() == DispatcherType.INCLUDE) {
            noteSubject(current);
            return true;
        }
        decided = true;
        if (Door.cameLate(request)) {
            return true;
        }
        String refusal = signing.gate().enter();
        Door.routed(request);
        if (refusal != null) {
            return refuseEarly(refusal);
        }
        admitted.set(true);
        ClientRequest sent = ClientRequest.of(request.asFirstSeen(), signing.publicUrl());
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
        ClientRequest sent = client;
        if (sent == null || !response.isHolding()) {
            return true;
        }
        if (signing.sendUnsigned()) {
            response.sendUnsigned(HeldBody.STREAM);
            return true;
        }
        Delivery.logUnsignable(sent, HeldBody.STREAM);
        response.replaceWith(new Problem(
                500, "The request was not carried out, since its answer cannot be signed: " + HeldBody.STREAM + "."));
        return false;
    }

    /** Whether the response is to be signed, and nothing of it has been sent. */
    public boolean isHolding() {
        return response.isHolding();
    }

    /** The request as the client sent it; null unless the response is being signed. */
    @Nullable
    ClientRequest client() {
        return client;
    }

    /** The events that the handler is writing, once their head has been signed. */
    @Nullable
    SignedStream events() {
        return events;
    }

    /** Returns null if no key is live. */
    @Nullable
    StreamHead signHead(HttpServletResponse container, StreamField field) {
        noteSubject();
        return StreamHead.sign(signing, requireNonNull(client), subject, reservation, container, field);
    }

    /** A stop does not wait for a stream: it cuts it. */
    SignedStream openEvents(StreamHead head, OutputStream container) {
        SignedStream opened = new SignedStream(this, requireNonNull(client), head, container);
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

    Fence fence() {
        return fence;
    }

    ExchangeRequest request() {
        return request;
    }

    ExchangeResponse response() {
        return response;
    }

    /** Asks who the user is. Security filters know only while they are on the stack, so this is asked as they write. */
    void noteSubject() {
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
        boolean unanswered = response.abandon();
        response = new ExchangeResponse(dispatched, this);
        if (unanswered && !dispatched.isCommitted()) {
            response.hold();
        }
        return response;
    }

    boolean isDispatching() {
        return afterDispatch.isDispatching();
    }

    void afterDispatch(Runnable task) {
        afterDispatch.run(task);
    }

    /** Whether a failure now is final, since a container shows no error page for an error page. */
    boolean isOnErrorPage() {
        return onErrorPage;
    }

    void enterDispatch(DispatcherType type) {
        onErrorPage = type == DispatcherType.ERROR;
        afterDispatch.enter();
        async = false;
        fence.follow();
    }

    void leaveDispatch() {
        afterDispatch.leave();
        if (cycle == null) {
            close();
        } else if (async) {
            abortIfFailed();
        } else {
            leaveGate();
            abortIfFailed();
        }
    }

    /** Whether this dispatch has left the answer to a later one, or to another thread. */
    boolean isAsync() {
        return async;
    }

    void startedAsync(AsyncContext container) {
        async = true;
        cycle = new AsyncCycle(container);
        fence.lower();
    }

    /** The newest async cycle. */
    AsyncCycle cycle() {
        return requireNonNull(cycle);
    }

    /** After a failed write, an emitter waits for the container to end the request. The container knows of none. */
    void abortIfFailed() {
        AsyncCycle current = cycle;
        AsyncContext container = current == null || isDispatching() || !response.hasFailed() ? null : current.abort();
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

    /** A stop need not wait for what will not be signed, and may never end. */
    void goesUnsigned(String cause) {
        Delivery.logUnsigned(requireNonNull(client), cause);
        leaveGate();
    }

    /** Signs and sends what is held, if anything. */
    void finish() throws IOException {
        ClientRequest sent = client;
        if (sent == null) {
            return;
        }
        noteSubject();
        response.releaseEvents();
        SignedStream open = events;
        if (open == null) {
            new Delivery(signing, sent, subject, reservation).deliver(response);
        } else {
            open.end();
        }
    }

    /** Answers a failure that Sporf caused, or that no error page will follow. Any other is the container's. */
    boolean recover(Exception failure) throws IOException {
        SignedStream open = events;
        if (open != null && !open.isCut()) {
            open.failAndClose();
            return false;
        }
        if (onErrorPage && response.isHolding() && !response.hasFailed()) {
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

    void leaveGate() {
        if (admitted.getAndSet(false)) {
            reservation.cancel();
            signing.gate().leave();
        }
    }

    private boolean reserveKey() {
        Reservation reserved =
                signing.signer().reserve(() -> request.getHeader(Protocol.LEASE), !signing.sendUnsigned());
        if (reserved == null) {
            signing.gate().countRefusal();
            leaveGate();
            return false;
        }
        reservation = reserved;
        return true;
    }

    private boolean beginTooLate(ClientRequest sent) {
        String cause = "a filter or another handler had already begun the response."
                + " List the route in sporf.paths, so that signing begins first";
        if (!signing.sendUnsigned()) {
            throw new IllegalStateException("This route must be signed, but " + cause);
        }
        Delivery.logUnsigned(sent, cause);
        leaveGate();
        return true;
    }

    private boolean refuseEarly(String refusal) throws IOException {
        if (signing.sendUnsigned()) {
            return true;
        }
        Problems.retrySoon(response);
        Problems.send(response, new Problem(503, refusal + " The request was not carried out."));
        return false;
    }

    private void noteSubject(HttpServletRequest current) {
        if (client != null && subject == null && !fence.excludesCaller()) {
            subject = signing.subjects().apply(current);
        }
    }
}
