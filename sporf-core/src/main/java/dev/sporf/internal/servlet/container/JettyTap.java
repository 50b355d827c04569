package dev.sporf.internal.servlet.container;

import jakarta.servlet.http.HttpServletRequest;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wraps the {@code HttpStream} of Jetty's request. It uses reflection, since Jetty hides its classes from a WAR. */
record JettyTap(boolean isLate, InputStream rest) implements BodyTap {
    private static final ClassValue<Api> APIS = new ClassValue<>() {
        @Override
        protected Api computeValue(Class<?> servletRequest) {
            try {
                return new Api(servletRequest);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Sporf cannot follow request bodies in this version of Jetty", e);
            }
        }
    };

    static BodyTap open(HttpServletRequest servletRequest, Owner owner) throws ReflectiveOperationException {
        Api api = APIS.get(servletRequest.getClass());
        // Below any handler that inflates the body: the digest is of the bytes on the wire.
        Object request = api.unWrap.invoke(null, api.getRequest.invoke(servletRequest));
        Function<Object, Object> wrapper = stream -> Proxy.newProxyInstance(
                api.stream.getClassLoader(),
                new Class<?>[] {api.stream},
                (proxy, method, arguments) -> pass(api, owner, stream, method, arguments));
        api.addStreamWrapper.invoke(request, wrapper);
        return new JettyTap(
                (long) api.bytesRead.invoke(null, request) > 0, (InputStream) api.asInputStream.invoke(null, request));
    }

    @Override
    public boolean seesTheEnd() {
        return true;
    }

    @Override
    public void remove() {} // A stream serves one request.

    private static @Nullable Object pass(
            Api api, Owner owner, Object stream, Method method, Object @Nullable [] arguments) throws Throwable {
        boolean isRead = method.getName().equals("read");
        ByteBuffer replayed = isRead ? owner.replay() : null;
        if (method.getName().equals("succeeded") || method.getName().equals("failed")) {
            owner.close();
        }
        try {
            Object result =
                    replayed == null ? method.invoke(stream, arguments) : api.chunkOf.invoke(null, replayed, false);
            if (isRead && replayed == null && result != null) {
                owner.saw((ByteBuffer) api.bytesOfChunk.invoke(result));
            }
            return result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /** The public methods that it calls. */
    private static final class Api {
        final Class<?> stream;
        final Method getRequest;
        final Method unWrap;
        final Method addStreamWrapper;
        final Method bytesRead;
        final Method asInputStream;
        final Method chunkOf;
        final Method bytesOfChunk;

        Api(Class<?> servletRequest) throws ReflectiveOperationException {
            ClassLoader jetty = servletRequest.getClassLoader();
            Class<?> request = jetty.loadClass("org.eclipse.jetty.server.Request");
            Class<?> source = jetty.loadClass("org.eclipse.jetty.io.Content$Source");
            Class<?> chunk = jetty.loadClass("org.eclipse.jetty.io.Content$Chunk");
            stream = jetty.loadClass("org.eclipse.jetty.server.HttpStream");
            getRequest = servletRequest.getMethod("getRequest");
            unWrap = request.getMethod("unWrap", request);
            addStreamWrapper = request.getMethod("addHttpStreamWrapper", Function.class);
            bytesRead = request.getMethod("getContentBytesRead", request);
            asInputStream = source.getMethod("asInputStream", source);
            chunkOf = chunk.getMethod("from", ByteBuffer.class, boolean.class);
            bytesOfChunk = chunk.getMethod("getByteBuffer");
        }
    }
}
