package dev.sporf.spring.autoconfigure;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/**
 * Recognises a handler whose declaration shows that it streams something other than server-sent events, which cannot be
 * signed. Any other such stream is found out as it writes.
 */
final class StreamingHandlers {
    private static final List<String> EVENTS = List.of("text/event-stream");
    private static final List<String> STREAMED_ELEMENTS =
            List.of("application/x-ndjson", "application/jsonl", "application/stream+json");

    // By name, since Reactive Streams is seldom on the class path.
    private static final Set<String> PUBLISHERS =
            Set.of("org.reactivestreams.Publisher", "java.util.concurrent.Flow$Publisher");

    private StreamingHandlers() {}

    static boolean streams(HandlerMethod handler) {
        ResolvableType body = ResolvableType.forMethodReturnType(handler.getMethod(), handler.getBeanType());
        if (HttpEntity.class.isAssignableFrom(body.toClass())) {
            body = body.as(HttpEntity.class).getGeneric();
        }
        if (isPublisher(body.toClass())) {
            // Otherwise Spring MVC collects the elements into one JSON array.
            return body.getGeneric().toClass() != ServerSentEvent.class && producesOnly(handler, STREAMED_ELEMENTS);
        }
        return ResponseBodyEmitter.class.isAssignableFrom(body.toClass())
                && !SseEmitter.class.isAssignableFrom(body.toClass())
                && !producesOnly(handler, EVENTS);
    }

    private static boolean isPublisher(Class<?> type) {
        return PUBLISHERS.contains(type.getName())
                || ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                        .anyMatch(implemented -> PUBLISHERS.contains(implemented.getName()));
    }

    private static boolean producesOnly(HandlerMethod handler, List<String> mediaTypes) {
        RequestMapping mapping = AnnotatedElementUtils.findMergedAnnotation(handler.getMethod(), RequestMapping.class);
        return mapping != null
                && mapping.produces().length > 0
                && Arrays.stream(mapping.produces())
                        .allMatch(produced -> mediaTypes.stream().anyMatch(produced::startsWith));
    }
}
