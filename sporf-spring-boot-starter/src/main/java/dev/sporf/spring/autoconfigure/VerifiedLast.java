package dev.sporf.spring.autoconfigure;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a client's builder so that verification is added at {@code build()}, after all else, and again after {@code
 * mutate()}. No interceptor can then change a request once it is bound, and no setting can drop the check. These are
 * proxies because the interfaces differ between Spring 6 and 7.
 *
 * @param finish adds verification to a builder, and builds
 */
record VerifiedLast<B, C>(Class<B> builderType, Class<C> clientType, UnaryOperator<B> copy, Function<B, C> finish) {
    B builder(B plain) {
        return builderType.cast(Proxy.newProxyInstance(
                builderType.getClassLoader(),
                new Class<?>[] {builderType},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "build" -> client(copy.apply(plain));
                    case "clone" -> builder(copy.apply(plain));
                    default -> forward(proxy, plain, method, arguments);
                }));
    }

    private C client(B settings) {
        C client = finish.apply(copy.apply(settings));
        return clientType.cast(Proxy.newProxyInstance(
                clientType.getClassLoader(),
                new Class<?>[] {clientType},
                (proxy, method, arguments) -> method.getName().equals("mutate")
                        ? builder(copy.apply(settings))
                        : forward(proxy, client, method, arguments)));
    }

    /** Never lets the target out, not even to what {@code apply} is given. */
    @SuppressWarnings({"ReferenceEquality", "unchecked"})
    private static @Nullable Object forward(Object proxy, Object target, Method method, Object[] arguments)
            throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        if (method.getName().equals("apply")) {
            ((Consumer<Object>) arguments[0]).accept(proxy);
            return proxy;
        }
        try {
            Object result = method.invoke(target, arguments);
            return result == target ? proxy : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
