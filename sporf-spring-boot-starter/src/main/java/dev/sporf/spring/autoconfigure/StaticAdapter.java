package dev.sporf.spring.autoconfigure;

import dev.sporf.StaticFiles;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.HttpRequestHandlerAdapter;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;
import org.springframework.web.servlet.support.WebContentGenerator;

/**
 * Answers in a resource handler's place where the file is attested. An adapter runs after every filter and interceptor,
 * so whatever guards a file still does.
 */
final class StaticAdapter extends HttpRequestHandlerAdapter implements Ordered {
    private final StaticFiles files;
    private final IdentityHashMap<Object, Caching> handlers = new IdentityHashMap<>();

    StaticAdapter(StaticFiles files, List<ResourceHttpRequestHandler> attested) {
        this.files = files;
        attested.forEach(handler -> handlers.put(handler, new Caching(handler)));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return handlers.containsKey(handler);
    }

    @Override
    public @Nullable ModelAndView handle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws Exception {
        Caching caching = handlers.get(handler);
        // A directory has its welcome page only by a forward, so that the rules for the page's own path apply.
        boolean isServed = caching != null
                && !request.getRequestURI().endsWith("/")
                && files.serve(request, response, () -> caching.applyTo(response));
        return isServed ? null : super.handle(request, response, handler);
    }

    /** A handler's rules for caches, which it applies only to its own answers. */
    private static final class Caching extends WebContentGenerator {
        Caching(ResourceHttpRequestHandler handler) {
            setCacheControl(handler.getCacheControl());
            setCacheSeconds(handler.getCacheSeconds());
            setVaryByRequestHeaders(handler.getVaryByRequestHeaders());
        }

        void applyTo(HttpServletResponse response) {
            prepareResponse(response);
        }
    }
}
