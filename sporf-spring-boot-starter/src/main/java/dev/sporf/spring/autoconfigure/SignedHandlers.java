package dev.sporf.spring.autoconfigure;

import dev.sporf.SporfFilter;
import dev.sporf.internal.servlet.Door;
import dev.sporf.internal.servlet.ServletExchange;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Tells the filter what it cannot see before handler mapping: that a handler is {@link SporfSigned}, or streams. */
final class SignedHandlers implements HandlerInterceptor {
    private record Handler(Class<?> type, Method method) {}

    private record Declaration(boolean signed, boolean streams) {}

    private final Map<Handler, Declaration> declarations = new ConcurrentHashMap<>();

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (!(handler instanceof HandlerMethod method)) {
            return true;
        }
        Declaration declared = declarations.computeIfAbsent(
                new Handler(method.getBeanType(), method.getMethod()),
                key -> new Declaration(SignedControllers.isAnnotated(method), StreamingHandlers.streams(method)));
        if (declared.signed() && !SporfFilter.sign(request)) {
            return false;
        }
        Door.routed(request);
        return !declared.streams() || mayStream(request);
    }

    /** A handler that writes nothing has given no occasion to ask who the user is. */
    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        ServletExchange exchange = ServletExchange.of(request);
        if (exchange != null) {
            exchange.noteSubject();
        }
    }

    // Asked of every stream, since sporf.paths may be what has its route signed.
    private static boolean mayStream(HttpServletRequest request) throws IOException {
        ServletExchange exchange = ServletExchange.of(request);
        return exchange == null || exchange.admitStream();
    }
}
