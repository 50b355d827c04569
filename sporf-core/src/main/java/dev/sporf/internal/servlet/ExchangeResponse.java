package dev.sporf.internal.servlet;

import dev.sporf.internal.wire.Problem;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Catches every way to commit a response, so that a signed one reaches the container only with its signature. */
final class ExchangeResponse extends GuardedResponse {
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

    private final Exchange exchange;
    private final ResponseStream stream;

    private boolean usingStream;
    private boolean usingContainerWriter;
    private @Nullable ResponseWriter writer;

    ExchangeResponse(HttpServletResponse response, Exchange exchange) {
        super(response);
        this.exchange = exchange;
        this.stream = new ResponseStream(this, exchange);
    }

    /** Empties a response for another body. Cookies, CORS and security fields stay. */
    static void clearContent(HttpServletResponse response) {
        Map<String, List<String>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : response.getHeaderNames()) {
            if (!CONTENT_FIELDS.contains(name.toLowerCase(Locale.ROOT))) {
                kept.put(name, List.copyOf(response.getHeaders(name)));
            }
        }
        response.reset();
        kept.forEach((name, values) -> {
            response.setHeader(name, values.get(0)); // A reset leaves some fields in place.
            values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });
    }

    void hold() {
        if (usingContainerWriter || getResponse().isCommitted()) {
            throw new IllegalStateException("This route must be signed, but a filter had already begun its response."
                    + " List the route in sporf.paths, so that signing begins first.");
        }
        getResponse().resetBuffer();
        stream.hold();
    }

    /** Hands over the whole body, once; null if nothing is held. */
    @Nullable
    HeldBody take() {
        if (writer != null && stream.isHolding()) {
            writer.finish();
        }
        HeldBody body = stream.take();
        if (body != null && statedLength() >= 0) {
            body.truncate(statedLength()); // The container would send no more.
        }
        return body;
    }

    void replaceWith(Problem problem) throws IOException {
        if (!stream.isPassing()) {
            stream.hold();
        }
        clearContent(this);
        Answers.problem(this, problem);
    }

    boolean hasFailed() {
        return stream.hasFailed();
    }

    void timedOut() {
        stream.timedOut();
    }

    /** Drops what is held: the container is going to dispatch an error page. */
    void leaveToContainer() {
        stream.leave();
    }

    /** Gives way to another wrapper, and says whether a signed answer is still owed. */
    boolean abandon() {
        stream.leave();
        return stream.isLeft();
    }

    /** Takes up a later dispatch, which is an error page if the answer was left to the container. */
    void resume() {
        if (stream.isLeft()) {
            stream.hold();
            forgetOutput();
        }
    }

    @Override
    boolean isFrozen() {
        // Once the body is taken, a handler that outlived its time-out must not touch what is being signed.
        return stream.isHolding() ? stream.isCommitted() : !stream.isPassing() && !stream.isLeft();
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
        if (stream.isPassing()) {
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
        if (stream.isPassing()) {
            PrintWriter containers = super.getWriter();
            usingContainerWriter = true;
            return containers;
        }
        if (usingStream) {
            throw new IllegalStateException("getOutputStream() has already been called for this response");
        }
        exchange.noteSubject();
        String encoding = getCharacterEncoding();
        super.setCharacterEncoding(encoding);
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
        super.setCharacterEncoding(encoding);
        keepWritersCharset();
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        super.setHeader(name, value);
        keepWritersCharset();
    }

    @Override
    public void flushBuffer() throws IOException {
        if (writer != null) {
            writer.drain();
        }
        if (stream.isPassing()) {
            super.flushBuffer();
        } else {
            exchange.noteSubject();
            stream.flush();
        }
    }

    @Override
    public void resetBuffer() {
        requireUncommitted();
        if (writer != null) {
            writer.drain();
        }
        stream.clear();
        super.resetBuffer();
    }

    @Override
    public void reset() {
        requireUncommitted();
        stream.clear();
        super.reset();
        forgetOutput();
    }

    @Override
    public void sendError(int status) throws IOException {
        if (leaveForError()) {
            super.sendError(status);
        }
    }

    @Override
    public void sendError(int status, @Nullable String message) throws IOException {
        if (leaveForError()) {
            super.sendError(status, message);
        }
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        if (!holdRedirect(location, SC_FOUND, true)) {
            super.sendRedirect(location);
        }
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        sendRedirect(location, status, true);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        sendRedirect(location, SC_FOUND, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        if (!holdRedirect(location, status, clearBuffer)) {
            super.sendRedirect(location, status, clearBuffer);
        }
    }

    // A container would commit at once, so the redirect is made here.
    private boolean holdRedirect(String location, int status, boolean clearBuffer) throws IOException {
        requireUncommitted();
        ClientRequest client = exchange.client();
        if (client == null || !stream.isHolding()) {
            return false;
        }
        if (clearBuffer) {
            resetBuffer();
        } else if (writer != null) {
            writer.drain();
        }
        exchange.noteSubject();
        setStatus(status);
        setHeader("Location", exchange.signing().absoluteRedirects() ? client.resolve(location) : location);
        stream.close();
        return true;
    }

    /** Returns false when Sporf's own problem document, which names the cause, is the better answer. */
    private boolean leaveForError() {
        if (stream.hasFailed()) {
            return false;
        }
        requireUncommitted();
        exchange.noteSubject();
        stream.leave();
        return true;
    }

    private void keepWritersCharset() {
        if (writer != null && !writer.encoding().equalsIgnoreCase(getCharacterEncoding())) {
            super.setCharacterEncoding(writer.encoding());
        }
    }

    private void requireUncommitted() {
        if (isFrozen()) {
            throw new IllegalStateException("The response has already been committed");
        }
    }

    private void forgetOutput() {
        usingStream = false;
        usingContainerWriter = false;
        writer = null;
    }
}
