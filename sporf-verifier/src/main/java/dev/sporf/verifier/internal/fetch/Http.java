package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Target;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Sends requests, and answers their puzzles, whose solutions it sets on the request's builder. Each wait has a deadline
 * that covers those and the body, and each body a limit, before and after gzip.
 */
public final class Http {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** Gives the feed for an answer's body, or nothing if that is to be read whole. */
    private interface Feeding {
        Optional<BlockFeed> choose(HttpResponse.ResponseInfo head);
    }

    private final HttpClient client;
    private final Clock clock;
    private final PuzzleSolver puzzles;

    public Http(HttpClient client, Clock clock, PuzzleSolver puzzles) {
        this.client = client;
        this.clock = clock;
        this.puzzles = puzzles;
    }

    /** The same with a default client, which has no connection yet. */
    Http reconnected() {
        return new Http(newClient(), clock, puzzles);
    }

    /** A client that keeps no cookies and follows no redirects. */
    public static HttpClient newClient() {
        return defaults().build();
    }

    /** The same, but it reads responses on its one I/O thread, which spares each several hand-overs between threads. */
    public static HttpClient newDirectClient() {
        return defaults().executor(Runnable::run).build();
    }

    /** For what is signed in itself, and so may come from anywhere. */
    public static HttpClient newRedirectedClient() {
        return defaults().followRedirects(HttpClient.Redirect.NORMAL).build();
    }

    private static HttpClient.Builder defaults() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
    }

    /** A client that reaches servers as this one does, but keeps no cookies and follows no redirects. */
    public static HttpClient plain(HttpClient client) {
        if (client.cookieHandler().isEmpty() && client.followRedirects() == HttpClient.Redirect.NEVER) {
            return client;
        }
        HttpClient.Builder plain = HttpClient.newBuilder()
                .version(client.version())
                .sslContext(client.sslContext())
                .sslParameters(client.sslParameters());
        client.connectTimeout().ifPresent(plain::connectTimeout);
        client.proxy().ifPresent(plain::proxy);
        client.authenticator().ifPresent(plain::authenticator);
        client.executor().ifPresent(plain::executor);
        return plain.build();
    }

    /** The bytes that a request's body would send. */
    public static byte[] collect(HttpRequest.BodyPublisher publisher, int limit, Deadline deadline)
            throws FetchException {
        BoundedBody body = new BoundedBody(limit);
        String what = "reading the request's body";
        try {
            publisher.subscribe(oneAtATime(body));
        } catch (UncheckedIOException e) {
            throw new FetchException(what + " failed: " + describe(e), 0, e);
        }
        return finish(body.getBody().toCompletableFuture(), body, deadline, what);
    }

    /**
     * Sends a request, offering gzip.
     *
     * @throws MalformedException if the body's content coding is broken
     */
    public Fetched send(HttpRequest.Builder builder, int limit, Deadline deadline) throws FetchException {
        return sendSolving(
                builder.setHeader("Accept-Encoding", ContentCoding.ACCEPTED),
                head -> Optional.empty(),
                limit,
                deadline);
    }

    /** Sends a request for a stream. A 200 is returned as soon as its headers have come, and its body goes to the feed. */
    public Fetched open(HttpRequest.Builder builder, BlockFeed feed, int limit, Deadline deadline)
            throws FetchException {
        Feeding feeding = head -> Optional.of(feed).filter(any -> head.statusCode() == 200);
        return sendSolving(builder.setHeader("Accept-Encoding", "identity"), feeding, limit, deadline);
    }

    /** As {@link #open} if the answer {@linkplain #isStream is a stream}, and otherwise as {@link #send}. */
    public Fetched sendOrOpen(HttpRequest.Builder builder, BlockFeed feed, int limit, Deadline deadline)
            throws FetchException {
        boolean wantsStream =
                builder.build().headers().firstValue("Accept").orElse("").contains(StreamField.MEDIA_TYPE);
        builder.setHeader("Accept-Encoding", wantsStream ? "identity" : ContentCoding.ACCEPTED);
        Feeding feeding = head -> Optional.of(feed).filter(any -> isStream(head.statusCode(), head.headers()));
        return sendSolving(builder, feeding, limit, deadline);
    }

    /** Whether an answer says that it is a stream of events. */
    public static boolean isStream(int status, HttpHeaders headers) {
        String type = headers.firstValue("Content-Type").orElse("");
        return status == 200 && type.toLowerCase(Locale.ROOT).startsWith(StreamField.MEDIA_TYPE);
    }

    private Fetched sendSolving(HttpRequest.Builder builder, Feeding feed, int limit, Deadline deadline)
            throws FetchException {
        HttpRequest first = builder.build();
        Fetched answer;
        try {
            answer = sendOnce(first, feed, limit, deadline);
        } catch (FetchException e) {
            throw neverLeft(first, e) ? e.unsent() : e;
        }
        if (answer.status() != Rounds.TOO_MANY_REQUESTS) {
            return answer;
        }
        Rounds rounds = new Rounds(
                puzzles,
                new Request(
                        first.method(),
                        Target.of(first.uri()),
                        Fields.of(first.headers().map())));
        while (true) {
            Optional<String> solution =
                    rounds.next(answer.status(), Fields.of(answer.headers().map()), deadline);
            if (solution.isEmpty()) {
                return answer;
            }
            answer = sendOnce(
                    builder.setHeader(PuzzleFields.SOLUTION, solution.get()).build(), feed, limit, deadline);
        }
    }

    /**
     * The JDK's client repeats a GET or HEAD whose connection broke, so one that it then cannot connect for may have
     * arrived. That rules out every request for a proof too.
     */
    private static boolean neverLeft(HttpRequest request, FetchException failure) {
        boolean mayBeRepeated = List.of("GET", "HEAD").contains(request.method())
                || System.getProperty("jdk.httpclient.enableAllMethodRetry") != null;
        Throwable cause = failure.getCause();
        return !mayBeRepeated && (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException);
    }

    private Fetched sendOnce(HttpRequest request, Feeding feed, int limit, Deadline deadline) throws FetchException {
        BoundedBody body = new BoundedBody(limit);
        CompletableFuture<Instant> arrival = new CompletableFuture<>();
        CompletableFuture<HttpResponse<byte[]>> pending = client.sendAsync(request, headers -> {
            arrival.complete(clock.instant());
            Optional<BlockFeed> chosen = feed.choose(headers);
            return chosen.isPresent() ? chosen.get() : body;
        });
        HttpResponse<byte[]> response = finish(pending, body, deadline, request.method() + " " + show(request.uri()));
        byte[] decoded = ContentCoding.decode(response.headers().allValues("Content-Encoding"), response.body(), limit);
        return new Fetched(response.statusCode(), response.headers(), Bytes.of(decoded), arrival.join());
    }

    /** A URL for a message, without the parts that may be secret. */
    static String show(URI uri) {
        String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
        return Text.printable(uri.getScheme() + "://" + uri.getHost() + port + uri.getRawPath());
    }

    private static <T> T finish(Future<T> pending, BoundedBody body, Deadline deadline, String what)
            throws FetchException {
        try {
            return pending.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new FetchException(what + " failed: " + describe(e), 0, e.getCause());
        } catch (TimeoutException e) {
            abandon(pending, body, e);
            throw new FetchException(what + " did not finish in time", 0, e);
        } catch (InterruptedException e) {
            abandon(pending, body, e);
            throw FetchException.interrupted(e);
        }
    }

    private static void abandon(Future<?> pending, BoundedBody body, Exception cause) {
        pending.cancel(true);
        body.abort(cause);
    }

    // The JDK's client reports a refused connection and an unknown host without a message.
    static String describe(Exception wrapper) {
        String description = "the connection broke";
        for (Throwable cause = wrapper.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof UnresolvedAddressException) {
                return "the host's name does not resolve";
            } else if (cause instanceof FetchException) {
                return String.valueOf(cause.getMessage());
            } else if (cause.getMessage() != null) {
                description = cause.getMessage();
            } else if (cause instanceof ConnectException) {
                description = "cannot connect; is the server running?";
            }
        }
        return Text.printable(description);
    }

    private static Flow.Subscriber<ByteBuffer> oneAtATime(BoundedBody body) {
        return new Flow.Subscriber<>() {
            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                body.onSubscribe(subscription);
            }

            @Override
            public void onNext(ByteBuffer buffer) {
                body.onNext(List.of(buffer));
            }

            @Override
            public void onError(Throwable error) {
                body.onError(error);
            }

            @Override
            public void onComplete() {
                body.onComplete();
            }
        };
    }
}
