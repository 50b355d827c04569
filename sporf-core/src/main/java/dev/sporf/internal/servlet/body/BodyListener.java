package dev.sporf.internal.servlet.body;

import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;

/** Follows a request's body from before the first filter, so that any filter may read it, until after the error page. */
public final class BodyListener implements ServletRequestListener {
    @Override
    public void requestInitialized(ServletRequestEvent event) {
        if (event.getServletRequest() instanceof HttpServletRequest request) {
            RequestBody.followFromTheStart(request);
        }
    }

    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        RequestBody.ended(event.getServletRequest());
    }
}
