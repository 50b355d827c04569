package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.sources.RequestSources;
import dev.sporf.spring.internal.ServedRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.servlet.HandlerInterceptor;

/** Takes a request's sources to its handler's {@code Callable}, whose executor need not be a bean. */
final class TrackedCallables implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        WebAsyncUtils.getAsyncManager(request)
                .registerCallableInterceptor(TrackedCallables.class, new Around(ServedRequest.sources()));
        return true;
    }

    /** It keeps the sources, since a task that starts late may find its request recycled. */
    private static final class Around implements CallableProcessingInterceptor {
        private final @Nullable RequestSources sources;
        private RequestSources.Scope scope = () -> {};

        Around(@Nullable RequestSources sources) {
            this.sources = sources;
        }

        @Override
        public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
            scope = RequestSources.switchTo(sources);
        }

        @Override
        public <T> void postProcess(NativeWebRequest request, Callable<T> task, @Nullable Object result) {
            scope.close();
        }
    }
}
