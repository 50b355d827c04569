package dev.sporf.spring.autoconfigure;

import dev.sporf.SporfFilter;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Tells the filter that a handler is {@link SporfSigned}, which a filter cannot see before handler mapping. */
final class SignedHandlers implements HandlerInterceptor {
    private record Handler(Class<?> type, Method method) {}

    private final Map<Handler, Boolean> signed = new ConcurrentHashMap<>();

    static boolean isAnnotated(HandlerMethod handler) {
        return handler.hasMethodAnnotation(SporfSigned.class)
                || AnnotatedElementUtils.hasAnnotation(handler.getBeanType(), SporfSigned.class);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        return !(handler instanceof HandlerMethod method && isSigned(method)) || SporfFilter.sign(request);
    }

    private boolean isSigned(HandlerMethod handler) {
        return signed.computeIfAbsent(
                new Handler(handler.getBeanType(), handler.getMethod()), key -> isAnnotated(handler));
    }
}
