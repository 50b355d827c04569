package dev.sporf.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

class StreamingHandlersTest {
    interface Streaming {
        ResponseEntity<ResponseBodyEmitter> wrapped();

        @GetMapping(produces = "application/x-ndjson")
        Flow.Publisher<Integer> lines();
    }

    interface Signable {
        SseEmitter events();

        SubmissionPublisher<ServerSentEvent<String>> published();

        @GetMapping(produces = "text/event-stream;charset=UTF-8")
        ResponseBodyEmitter byHand();

        ResponseEntity<?> anything();

        Flow.Publisher<Integer> collected();

        @GetMapping(produces = {"application/json", "text/event-stream"})
        Flow.Publisher<Integer> negotiated();

        @GetMapping(produces = "application/x-ndjson")
        StreamingResponseBody export();
    }

    static Stream<Method> handlers() {
        return Stream.of(Streaming.class, Signable.class).flatMap(type -> Arrays.stream(type.getMethods()));
    }

    @ParameterizedTest
    @MethodSource("handlers")
    void tellsAStreamByItsDeclaration(Method method) {
        assertThat(StreamingHandlers.streams(new HandlerMethod(new Object(), method)))
                .isEqualTo(method.getDeclaringClass() == Streaming.class);
    }
}
