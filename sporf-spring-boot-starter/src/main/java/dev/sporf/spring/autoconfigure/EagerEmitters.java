package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.servlet.ServletExchange;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodParameter;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/**
 * Starts a signed {@link SseEmitter} with a comment. Spring keeps its headers back until something is sent, and a quiet
 * stream would have no head to verify, get no heartbeats, and hold up a stop.
 */
final class EagerEmitters implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof RequestMappingHandlerAdapter adapter && adapter.getReturnValueHandlers() != null) {
            List<HandlerMethodReturnValueHandler> handlers = new ArrayList<>();
            for (HandlerMethodReturnValueHandler handler : adapter.getReturnValueHandlers()) {
                if (handler instanceof ResponseBodyEmitterReturnValueHandler) {
                    handlers.add(new Starting(handler));
                }
                handlers.add(handler); // Libraries look for it by its class.
            }
            adapter.setReturnValueHandlers(handlers);
        }
        return bean;
    }

    private record Starting(HandlerMethodReturnValueHandler springs) implements HandlerMethodReturnValueHandler {
        @Override
        public boolean supportsReturnType(MethodParameter type) {
            return springs.supportsReturnType(type);
        }

        @Override
        public void handleReturnValue(
                @Nullable Object value, MethodParameter type, ModelAndViewContainer model, NativeWebRequest request)
                throws Exception {
            Object body = value instanceof ResponseEntity<?> entity ? entity.getBody() : value;
            if (body instanceof SseEmitter emitter && isSigned(request)) {
                sendComment(emitter);
            }
            springs.handleReturnValue(value, type, model, request);
        }

        private static boolean isSigned(NativeWebRequest request) {
            HttpServletRequest servlet = request.getNativeRequest(HttpServletRequest.class);
            ServletExchange exchange = servlet == null ? null : ServletExchange.of(servlet);
            return exchange != null && exchange.isHolding();
        }

        private static void sendComment(SseEmitter emitter) throws IOException {
            try {
                emitter.send(SseEmitter.event().comment(""));
            } catch (IllegalStateException completed) {
                // Its controller has already ended it, so it is not quiet.
            }
        }
    }
}
