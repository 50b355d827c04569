package dev.sporf.spring;

import dev.sporf.internal.Threads;
import dev.sporf.verifier.PolicySource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.reactive.ClientHttpRequest;
import org.springframework.http.client.reactive.ClientHttpRequestDecorator;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Does for a {@code WebClient} what {@link VerifyingInterceptor} does for a {@code RestClient}, and fails with the same
 * {@link UnverifiedResponseException}. Both bodies are held in memory. Add it as the last filter, and use a connector
 * that does not follow redirects.
 *
 * <p>It blocks no event loop: checks, puzzles and the wait for proofs run on threads of Sporf's own.
 */
public final class VerifyingExchangeFilter implements ExchangeFilterFunction {
    /** Where WebClient keeps a call's observation. The call's listener finds it among the attributes. */
    private static final String OBSERVATION = "micrometer.observation";

    private static final int MAX_WAITING = 256;

    /** Not Reactor's elastic scheduler, whose few threads may be the very ones that wait for these calls. */
    private static final Executor CHECKS = Threads.inTurn(MAX_WAITING, "sporf-checks");

    private final CallTerms terms;

    private VerifyingExchangeFilter(CallTerms terms) {
        this.terms = terms;
    }

    /** {@return a filter that waits for each response's seal} */
    public static VerifyingExchangeFilter of(PolicySource policy) {
        return like(VerifyingInterceptor.of(policy));
    }

    /** {@return a filter with the verifier and all the settings of this interceptor} */
    public static VerifyingExchangeFilter like(VerifyingInterceptor interceptor) {
        return new VerifyingExchangeFilter(interceptor.terms());
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Mono.deferContextual(context -> {
            Map<String, Object> attributes = new HashMap<>(request.attributes());
            context.getOrEmpty(OBSERVATION).ifPresent(observation -> attributes.put(OBSERVATION, observation));
            ClientCall call = new ClientCall(terms, request.method(), request.url(), attributes);
            // Only the HTTP client has the codecs, so the first request is completed as its body is written.
            ClientRequest first = ClientRequest.from(request)
                    .url(call.uri())
                    .body((message, codecs) -> request.body().insert(new Opening(message, call), codecs))
                    .build();
            return offLoop(() -> {
                        call.requirePolicy();
                        return first;
                    })
                    .flatMap(permitted -> exchange(call, permitted, next))
                    .doOnError(call::abandon)
                    .doOnCancel(() -> call.abandon(new CancellationException("the caller gave up")));
        });
    }

    private Mono<ClientResponse> exchange(ClientCall call, ClientRequest request, ExchangeFunction next) {
        return next.exchange(request)
                .flatMap(response -> receive(call, response)
                        .onErrorMap(
                                IOException.class,
                                e -> new WebClientRequestException(
                                        e, request.method(), request.url(), request.headers()))
                        .flatMap(released -> released.map(body -> Mono.just(replace(response, body)))
                                .orElseGet(() -> exchange(call, resend(request, call.next()), next))));
    }

    private Mono<Optional<ReleasedResponse>> receive(ClientCall call, ClientResponse response) {
        Instant arrival = terms.verifier().clock().instant();
        HttpHeaders headers = response.headers().asHttpHeaders();
        return collect(response.body((message, codecs) -> message.getBody()))
                .flatMap(body -> offLoop(() ->
                        call.receive(response.statusCode().value(), headers, new ByteArrayInputStream(body), arrival)));
    }

    /** Stops once it has more than the limit, since a body may have no end. */
    private Mono<byte[]> collect(Publisher<? extends DataBuffer> body) {
        return Mono.defer(() -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            return Flux.<DataBuffer>from(body)
                    .map(buffer -> {
                        byte[] part = new byte[buffer.readableByteCount()];
                        buffer.read(part);
                        DataBufferUtils.release(buffer);
                        bytes.writeBytes(part);
                        return bytes.size();
                    })
                    .takeUntil(size -> size > terms.maxBodySize())
                    .doOnDiscard(DataBuffer.class, DataBufferUtils::release)
                    .then(Mono.fromSupplier(bytes::toByteArray));
        });
    }

    private static ClientRequest resend(ClientRequest earlier, Hop hop) {
        return ClientRequest.from(earlier)
                .method(hop.method())
                .url(hop.uri())
                .headers(headers -> replace(headers, hop.headers()))
                .cookies(cookies -> cookies.clear())
                .body((message, codecs) -> write(message, hop.body()))
                .build();
    }

    private static Mono<Void> write(ClientHttpRequest message, byte[] body) {
        return body.length == 0
                ? message.setComplete()
                : message.writeWith(
                        Mono.fromSupplier(() -> message.bufferFactory().wrap(body)));
    }

    private static ClientResponse replace(ClientResponse received, ReleasedResponse released) {
        ClientResponse.Builder response = received.mutate()
                .headers(headers -> replace(headers, released.getHeaders()))
                .body(spent -> released.bytes().length == 0
                        ? Flux.empty()
                        : Flux.just(DefaultDataBufferFactory.sharedInstance.wrap(released.bytes())));
        // The HTTP client has parsed these from a field that the caller may not be shown.
        boolean showsCookies = released.getHeaders().getFirst(HttpHeaders.SET_COOKIE) != null;
        return (showsCookies ? response : response.cookies(cookies -> cookies.clear())).build();
    }

    private static void replace(HttpHeaders headers, HttpHeaders others) {
        headers.clear();
        others.forEach((name, values) -> values.forEach(value -> headers.add(name, value)));
    }

    /** A caller that gives up interrupts nothing, since the step may be fetching a proof that others wait for too. */
    private static <T> Mono<T> offLoop(Callable<T> step) {
        return Mono.fromFuture(() -> {
            CompletableFuture<T> result = new CompletableFuture<>();
            CHECKS.execute(() -> {
                try {
                    if (!result.isCancelled()) {
                        result.complete(step.call());
                    }
                } catch (Throwable e) {
                    result.completeExceptionally(e);
                }
            });
            return result;
        });
    }

    /** Holds the caller's request back until its body is whole, and then sends it as the call says. */
    private final class Opening extends ClientHttpRequestDecorator {
        private final ClientCall call;

        Opening(ClientHttpRequest message, ClientCall call) {
            super(message);
            this.call = call;
        }

        @Override
        public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
            return collect(body).flatMap(bytes -> offLoop(() -> open(bytes))).flatMap(hop -> {
                replace(getHeaders(), hop.headers());
                getCookies().clear();
                return write(getDelegate(), hop.body());
            });
        }

        @Override
        public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
            return writeWith(Flux.concat(body));
        }

        @Override
        public Mono<Void> setComplete() {
            return writeWith(Flux.empty());
        }

        private Hop open(byte[] body) throws IOException {
            if (body.length > terms.maxBodySize()) {
                throw new IOException("The request's body is over the limit of " + terms.maxBodySize() + " bytes");
            }
            HttpHeaders headers = new HttpHeaders();
            replace(headers, getHeaders());
            // The HTTP client would add these after the fields are bound.
            if (!getCookies().isEmpty()) {
                String cookies = getCookies().values().stream()
                        .flatMap(named -> named.stream())
                        .map(cookie -> cookie.getName() + "=" + cookie.getValue())
                        .collect(Collectors.joining("; "));
                String own = String.join("; ", headers.getOrEmpty(HttpHeaders.COOKIE));
                headers.set(HttpHeaders.COOKIE, own.isEmpty() ? cookies : own + "; " + cookies);
            }
            call.open(headers, body);
            return call.next();
        }
    }
}
