package dev.sporf.spring.internal;

import dev.sporf.internal.signing.Provenance;
import dev.sporf.internal.sources.RequestSources;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The request that this thread works for. */
public final class ServedRequest {
    private ServedRequest() {}

    /**
     * Its sources; null if there is no telling. A request that the filter never sees, as in a test or on the management
     * port, is not signed, and gets some that nothing reads. Spring's holder decides no more than that: a copy of it on
     * another thread may point to a request that the container has since recycled for someone else.
     */
    public static @Nullable RequestSources sources() {
        RequestSources current = RequestSources.current();
        if (current == null
                && RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes held
                && held.getRequest().getAttribute(Provenance.ATTRIBUTE) == null) {
            return new RequestSources();
        }
        return current;
    }
}
