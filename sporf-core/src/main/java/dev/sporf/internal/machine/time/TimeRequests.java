package dev.sporf.internal.machine.time;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.puzzle.AuraSolution;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Requests to a time server, bounded in time and size. Not java.net.http, whose threads Java 17 cannot stop. */
final class TimeRequests {
    private static final int MAX_JSON_BYTES = 64 * 1024;

    private final URI resources;
    private final Duration timeout;
    private final ScheduledExecutorService timer;
    private volatile @Nullable HttpURLConnection awaitingHeaders;

    TimeRequests(URI resources, Duration timeout, ScheduledExecutorService timer) {
        this.resources = resources;
        this.timeout = timeout;
        this.timer = timer;
    }

    static URI resourcesOf(URI url) throws IOException {
        boolean http = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!http || url.getRawAuthority() == null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IOException("sporf.time.url must be a URL such as http://clock.example:8123, not '" + url + "'");
        }
        String base = url.toString().replaceFirst("(/sporf/v1(/time)?)?/*$", "");
        return URI.create(base + Protocol.RESOURCES);
    }

    JsonValue json(String resource) throws IOException {
        return Json.parse(get(resource, MAX_JSON_BYTES));
    }

    /** Pays when the server is under load. If it is asked again, the next poll starts afresh. */
    byte[] get(String resource, int maxBytes) throws IOException {
        try {
            return get(resource, maxBytes, null);
        } catch (PuzzleException asked) {
            return get(resource, maxBytes, solve(asked.puzzle));
        }
    }

    private static String solve(String puzzle) throws IOException {
        Challenge challenge = Challenge.parse(puzzle);
        if (challenge.bits() > Challenge.MOST_SET_BITS) {
            throw new IOException("it set a puzzle of " + challenge.bits() + " bits, which is too hard");
        }
        try {
            return AuraSolution.solve(challenge).field();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("its puzzle was given up");
        }
    }

    private byte[] get(String resource, int maxBytes, @Nullable String solution) throws IOException {
        long deadline = System.nanoTime() + timeout.toNanos();
        HttpURLConnection connection = prepare(resources.resolve(resource));
        if (solution != null) {
            connection.setRequestProperty(PuzzleFields.SOLUTION, solution);
        }
        try {
            int status = awaitStatus(connection);
            String puzzle = connection.getHeaderField(PuzzleFields.PUZZLE);
            if (status == 429 && puzzle != null) {
                throw new PuzzleException(puzzle);
            }
            if (status != HttpURLConnection.HTTP_OK) {
                throw new IOException(
                        "it answered " + status + " to " + connection.getURL().getPath());
            }
            return readBody(connection.getInputStream(), maxBytes, deadline);
        } catch (UnknownHostException e) {
            throw new IOException("its host is unknown", e);
        } catch (IOException | RuntimeException e) {
            if (System.nanoTime() - deadline >= 0) {
                throw new IOException("it did not answer within " + timeout.toMillis() + " ms", e);
            }
            throw e;
        } finally {
            connection.disconnect();
        }
    }

    /** Ends the wait for a response's headers, which the read time-out does not when they come a byte at a time. */
    void abort() {
        HttpURLConnection connection = awaitingHeaders;
        if (connection != null) {
            connection.disconnect();
        }
    }

    private HttpURLConnection prepare(URI uri) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setConnectTimeout((int) timeout.toMillis() / 2);
        connection.setReadTimeout((int) timeout.toMillis());
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setRequestProperty("Accept", "*/*");
        // A kept connection would start a thread of the JDK's that outlives this client.
        connection.setRequestProperty("Connection", "close");
        return connection;
    }

    private int awaitStatus(HttpURLConnection connection) throws IOException {
        awaitingHeaders = connection;
        Future<?> alarm = timer.schedule(this::abort, timeout.toNanos(), TimeUnit.NANOSECONDS);
        try {
            return connection.getResponseCode();
        } finally {
            alarm.cancel(false);
            awaitingHeaders = null;
        }
    }

    private static byte[] readBody(InputStream in, int maxBytes, long deadline) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
            body.write(buffer, 0, length);
            if (body.size() > maxBytes) {
                throw new IOException("its answer is over " + maxBytes + " bytes");
            }
            if (System.nanoTime() - deadline >= 0 || Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("its answer was given up");
            }
        }
        return body.toByteArray();
    }

    private static final class PuzzleException extends IOException {
        private static final long serialVersionUID = 1L;

        private final String puzzle;

        PuzzleException(String puzzle) {
            super("it did not accept the solution to its puzzle");
            this.puzzle = puzzle;
        }
    }
}
