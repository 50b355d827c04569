package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.servlet.ExchangeState.Event;
import dev.sporf.internal.servlet.ExchangeState.Phase;
import dev.sporf.internal.servlet.body.HeldBody;
import dev.sporf.internal.servlet.container.Redirect;
import dev.sporf.internal.servlet.stream.SignedStream;
import dev.sporf.internal.signing.FieldText;
import dev.sporf.internal.signing.RequestFacts;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Catches every way to commit a response, so that a signed one reaches the container only with its signature. */
final class ExchangeResponse extends FreezableResponse {
    /** What describes a body, and must go when that body does. */
    private static final Set<String> CONTENT_FIELDS = Set.of(
            "content-type",
            "content-length",
            "content-encoding",
            "content-disposition",
            "content-range",
            "location",
            "etag",
            "last-modified",
            "expires",
            "transfer-encoding");

    private static final Pattern CHARSET = Pattern.compile(";\\s*charset\\s*=", Pattern.CASE_INSENSITIVE);

    private final ServletExchange exchange;
    private final ExchangeState state = new ExchangeState();
    private final ResponseStream stream;

    private boolean usingStream;
    private boolean usingContainerWriter;
    private @Nullable ResponseWriter writer;

    ExchangeResponse(HttpServletResponse response, ServletExchange exchange) {
        super(response);
        this.exchange = exchange;
        this.stream = new ResponseStream(this, exchange, state);
    }

    /** Empties a response for another body. Cookies, CORS and security fields stay. */
    static void clearContent(HttpServletResponse response) {
        FieldValues.resetWithout(response, CONTENT_FIELDS::contains);
    }

    /** Whether the container has handed out its writer or sent something, so that nothing can be held any more. */
    boolean hasBegun() {
        return usingContainerWriter || getResponse().isCommitted();
    }

    ExchangeState state() {
        return state;
    }

    ResponseStream stream() {
        return stream;
    }

    boolean isHolding() {
        return state.phase().isHeld();
    }

    /** Not every container tells a wrapper that a forward drops what was written. */
    void beginForward() {
        if (isHolding() && !isFrozen()) {
            resetBuffer();
            forgetOutput();
        }
    }

    void hold() {
        getResponse().resetBuffer();
        stream.hold();
    }

    /** Hands over the whole body, once; null if nothing is held. */
    @Nullable
    HeldBody take() {
        finishText();
        HeldBody body = stream.take();
        if (body != null && statedLength() >= 0) {
            body.fit(statedLength());
        }
        return body;
    }

    /** Sends held events as the stream that they are, though their handler never flushed. */
    void releaseEvents() throws IOException {
        finishText();
        stream.releaseEvents();
    }

    void replaceWith(Problem problem) throws IOException {
        if (!state.phase().isPassing()) {
            stream.hold();
        }
        clearContent(this);
        Problems.send(this, problem);
    }

    boolean hasFailed() {
        SignedStream events = exchange.events();
        return events == null ? stream.hasFailed() : events.isCut();
    }

    /** Drops what is held: the container is going to dispatch an error page. */
    void leaveToContainer() {
        stream.leave();
    }

    /** Gives way to a wrapper of another response, which holds in its turn if a signed answer is still owed. */
    ExchangeResponse giveWayTo(HttpServletResponse dispatched) {
        stream.leave();
        ExchangeResponse next = new ExchangeResponse(dispatched, exchange);
        if (state.phase() != Phase.UNDECIDED) {
            next.state.on(Event.DECIDE);
        }
        if (state.phase() == Phase.LEFT && !dispatched.isCommitted()) {
            next.hold();
        }
        return next;
    }

    /** Takes up a later dispatch, which is an error page if the answer was left to the container. */
    void resume() {
        if (state.phase() == Phase.LEFT) {
            stream.hold();
            forgetOutput();
        }
    }

    @Override
    boolean isFrozen() {
        Phase phase = state.phase();
        return !phase.isPassing()
                && (exchange.turn().excludesCaller() || (phase != Phase.HOLDING && phase != Phase.LEFT));
    }

    @Override
    boolean isIncluded() {
        return exchange.request().getDispatcherType() == DispatcherType.INCLUDE;
    }

    @Override
    public boolean isCommitted() {
        return isFrozen() || super.isCommitted();
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        if (writer != null) {
            throw new IllegalStateException("getWriter() has already been called for this response");
        }
        if (state.phase().isPassing()) {
            var unused = super.getOutputStream(); // The container keeps its own account of stream and writer.
        }
        exchange.noteSubject();
        usingStream = true;
        return stream;
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        if (writer != null) {
            return writer;
        }
        if (state.phase().isPassing()) {
            PrintWriter containers = super.getWriter();
            usingContainerWriter = true;
            return containers;
        }
        if (usingStream) {
            throw new IllegalStateException("getOutputStream() has already been called for this response");
        }
        exchange.noteSubject();
        String encoding = getCharacterEncoding();
        if (!implies(getContentType(), encoding)) {
            super.setCharacterEncoding(encoding);
        }
        writer = ResponseWriter.open(stream, encoding);
        return writer;
    }

    @Override
    public void setContentType(@Nullable String type) {
        super.setContentType(type);
        keepWritersCharset();
    }

    @Override
    public void setCharacterEncoding(@Nullable String encoding) {
        if (writer == null) {
            super.setCharacterEncoding(encoding);
        }
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        super.setHeader(name, value);
        keepWritersCharset();
    }

    @Override
    public void addHeader(String name, @Nullable String value) {
        super.addHeader(name, value);
        keepWritersCharset();
    }

    @Override
    public void flushBuffer() throws IOException {
        if (state.phase().isPassing()) {
            super.flushBuffer();
        } else {
            exchange.noteSubject();
            stream.flush();
        }
    }

    @Override
    public void resetBuffer() {
        takeBackFlush();
        requireUncommitted();
        stream.clear();
        super.resetBuffer();
    }

    @Override
    public void reset() {
        if (isHolding() && isIncluded()) {
            return;
        }
        takeBackFlush();
        requireUncommitted();
        stream.clear();
        super.reset();
        forgetOutput();
    }

    @Override
    public void sendError(int status) throws IOException {
        error(status, () -> super.sendError(status));
    }

    @Override
    public void sendError(int status, @Nullable String message) throws IOException {
        error(status, () -> super.sendError(status, message));
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        redirect(location, true, () -> super.sendRedirect(location));
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        redirect(location, true, () -> super.sendRedirect(location, status));
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        redirect(location, clearBuffer, () -> super.sendRedirect(location, clearBuffer));
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        redirect(location, clearBuffer, () -> super.sendRedirect(location, status, clearBuffer));
    }

    private void redirect(String location, boolean clearBuffer, Redirect.Call call) throws IOException {
        if (isHolding() && isIncluded()) {
            return;
        }
        requireUncommitted();
        RequestFacts client = exchange.client();
        if (client == null || !isHolding()) {
            call.send();
            return;
        }
        if (clearBuffer) {
            resetBuffer();
        }
        exchange.noteSubject();
        Redirect.make(this, exchange.request().asFirstSeen(), client, location, call);
        stream.close();
    }

    private void error(int status, Redirect.Call call) throws IOException {
        if (isHolding() && isIncluded()) {
            return;
        }
        if (status / 100 == 1) {
            sendInterim(call);
        } else if (leaveForError(status)) {
            call.send();
        }
    }

    /** Which of these statuses are interim is up to the container. Any other it takes for an error, and commits. */
    private void sendInterim(Redirect.Call call) throws IOException {
        if (!isFrozen()) {
            exchange.noteSubject();
            call.send();
            if (getResponse().isCommitted()) {
                stream.leave();
            }
        }
    }

    /** Returns false where the container would not end on a signed error page, or would hide Sporf's own cause. */
    private boolean leaveForError(int status) throws IOException {
        if (hasFailed()) {
            return false;
        }
        requireUncommitted();
        exchange.noteSubject();
        if (exchange.turn().isOnErrorPage() && isHolding()) {
            clearContent(this);
            setStatus(status);
            stream.close();
            return false;
        }
        stream.leave();
        return true;
    }

    /**
     * A framework resets the response when a handler fails. Were that refused because of a flush, which sent nothing,
     * the part before the failure would be signed as if it were the answer.
     */
    private void takeBackFlush() {
        if (state.phase() == Phase.FLUSHED && !exchange.turn().excludesCaller()) {
            int status = getStatus();
            stream.clear();
            clearContent(this);
            setStatus(status);
        }
    }

    private void finishText() {
        if (writer != null) {
            writer.finish();
        }
    }

    /** Whether a container's own writer would leave this type as it is spelt. */
    private static boolean implies(@Nullable String type, String encoding) {
        return type != null
                && (CHARSET.matcher(type).find()
                        || (FieldText.mediaType(type).endsWith("json") && encoding.equalsIgnoreCase("UTF-8")));
    }

    private void keepWritersCharset() {
        if (writer != null && !writer.encoding().equalsIgnoreCase(getCharacterEncoding())) {
            super.setCharacterEncoding(writer.encoding());
        }
    }

    private void requireUncommitted() {
        if (isFrozen()) {
            exchange.failEvents(); // Only a framework that has caught a failure tries to start a stream over.
            throw new IllegalStateException("The response has already been committed");
        }
    }

    private void forgetOutput() {
        usingStream = false;
        usingContainerWriter = false;
        writer = null;
    }
}
