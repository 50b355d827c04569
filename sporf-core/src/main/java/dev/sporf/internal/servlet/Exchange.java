package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its response, from the first dispatch to the last. It does nothing until {@link #begin}. */
public final class Exchange {
    private static final Logger log = LoggerFactory.getLogger(Exchange.class);
    private static final String ATTRIBUTE = Exchange.class.getName();

    private final Signing signing;
    private final ExchangeRequest request;
    private final AtomicBoolean admitted = new AtomicBoolean();

    private ExchangeResponse response;
    private @Nullable ClientRequest client;
    private @Nullable String subject;
    private boolean decided;
    private boolean dispatching;
    private boolean async;
    private boolean wasAsync;

    private Exchange(Signing signing, HttpServletRequest request, HttpServletResponse response) {
        this.signing = signing;
        this.request = new ExchangeRequest(request, this);
        this.response = new ExchangeResponse(response, this);
    }

    public static @Nullable Exchange of(HttpServletRequest request) {
        return request.getAttribute(ATTRIBUTE) instanceof Exchange exchange ? exchange : null;
    }

    static Exchange open(Signing signing, HttpServletRequest request, HttpServletResponse response) {
        Exchange exchange = new Exchange(signing, request, response);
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
        String refusal = signing.gate().enter();
        if (refusal != null) {
            return refuseEarly(refusal);
        }
        admitted.set(true);
        response.hold();
        ClientRequest sent = ClientRequest.of(request.asFirstSeen(), signing.publicUrl());
        client = sent;
        noteSubject(current);
        try {
            sent.checkNonce();
            request.checkBody();
            return true;
        } catch (BadRequestException e) {
            response.replaceWith(e.problem());
            return false;
        }
    }

    /** The request as the client sent it; null unless the response is being signed. */
    @Nullable
    ClientRequest client() {
        return client;
    }

    Signing signing() {
        return signing;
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
        return hasOurs ? dispatched : request.sameExchange(dispatched);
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
        return dispatching;
    }

    void enterDispatch() {
        dispatching = true;
        async = false;
    }

    void leaveDispatch() {
        dispatching = false;
        if (!wasAsync) {
            close();
        }
    }

    /** Whether this dispatch has left the answer to a later one, or to another thread. */
    boolean isAsync() {
        return async;
    }

    void startedAsync() {
        async = true;
        wasAsync = true;
    }

    /** Signs and sends what is held, if anything. */
    void finish() throws IOException {
        ClientRequest sent = client;
        if (sent != null) {
            noteSubject();
            new Delivery(signing, sent, subject).deliver(response);
        }
    }

    /** Answers a failure that Sporf itself caused. Any other is the container's, which will dispatch an error page. */
    boolean recover(Exception failure) throws IOException {
        BadRequestException badRequest = BadRequestException.causeOf(failure);
        if (badRequest != null && !response.getResponse().isCommitted()) {
            response.replaceWith(badRequest.problem());
        } else if (!response.hasFailed()) {
            response.leaveToContainer();
            return false;
        }
        log.debug("The handler failed because of Sporf's limits", failure);
        finish();
        return true;
    }

    /** Frees what the exchange holds. An error page may still follow, and is still signed. */
    void close() {
        if (admitted.getAndSet(false)) {
            signing.gate().leave();
        }
        request.closeBody();
    }

    private boolean refuseEarly(String refusal) throws IOException {
        if (signing.sendUnsigned()) {
            return true;
        }
        Answers.retrySoon(response);
        Answers.problem(response, new Problem(503, refusal + " The request was not carried out."));
        return false;
    }

    private void noteSubject(HttpServletRequest current) {
        if (client != null && subject == null) {
            subject = signing.subjects().apply(current);
        }
    }
}
