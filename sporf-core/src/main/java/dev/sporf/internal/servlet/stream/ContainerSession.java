package dev.sporf.internal.servlet.stream;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches a session that the container keeps. A new id ends it too, since that is what a login gives it. */
final class ContainerSession implements SessionWatch {
    private static final Logger log = LoggerFactory.getLogger(ContainerSession.class);
    private static final String JETTY_API = "org.eclipse.jetty.server.Session$API";
    private static final String JETTY_SESSION = "org.eclipse.jetty.session.ManagedSession";

    private final HttpServletRequest request;
    private final HttpSession session;
    private final String id;
    private final Login login;

    ContainerSession(HttpServletRequest request, HttpSession session) {
        this.request = request;
        this.session = session;
        this.id = session.getId();
        this.login = Login.of(session::getAttribute);
    }

    @Override
    public Standing glance() {
        try {
            if (!id.equals(session.getId()) || !login.equals(Login.of(session::getAttribute))) {
                return Standing.ENDED;
            }
            // This time lags: Tomcat's leaves out the requests under way, and Jetty's the newest.
            long idle = System.currentTimeMillis() - session.getLastAccessedTime();
            long limit = 1000L * session.getMaxInactiveInterval();
            return limit > 0 && idle >= limit ? Standing.UNSURE : Standing.LASTS;
        } catch (IllegalStateException invalidated) {
            return Standing.ENDED;
        }
    }

    @Override
    public boolean lasts() {
        Standing standing = glance();
        try {
            return standing == Standing.UNSURE ? !expireIfDue() : standing == Standing.LASTS;
        } catch (RuntimeException e) {
            log.debug("A stream's request or session ended while its expiry was looked into", e);
            return false;
        }
    }

    // Left to itself a container would notice late, or never, and take the end of the stream's request for a use.
    private boolean expireIfDue() {
        if (!Foreign.is(session, JETTY_API)) {
            return request.getSession(false) == null;
        }
        Object managed = requireNonNull(Foreign.call(session, JETTY_API, "getSession"));
        Object due = Foreign.call(managed, JETTY_SESSION, "isExpiredAt", long.class, System.currentTimeMillis());
        if (Boolean.FALSE.equals(due)) {
            return false;
        }
        session.invalidate();
        return true;
    }
}
