package dev.sporf.internal.servlet;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;

/** Tells whether the session in which a stream was opened still lasts, without counting as a use of it. */
interface SessionWatch {
    enum Standing {
        LASTS,
        ENDED,
        /** Only {@link #lasts} can tell. */
        UNSURE
    }

    /** Never blocks, and runs no code of the application's. */
    Standing glance();

    /** May wait for a store, or run the application's session listeners, so no lock may be held. */
    default boolean lasts() {
        return glance() == Standing.LASTS;
    }

    /** Watches the session as it is now. A stream that has none goes on. */
    static SessionWatch of(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        try {
            SessionWatch stored = StoredSession.of(request);
            if (stored != null) {
                return stored;
            }
            if (session != null) {
                return new ContainerSession(request, session);
            }
        } catch (IllegalStateException invalidated) {
            return () -> Standing.ENDED;
        }
        Standing standing = hadSession(request) ? Standing.ENDED : Standing.LASTS;
        return () -> standing;
    }

    // A session may end after it has let the request in, while the handler runs.
    private static boolean hadSession(HttpServletRequest request) {
        ServletExchange exchange = ServletExchange.of(request);
        return (exchange != null && exchange.request().hasShownSession())
                || HttpServletRequest.FORM_AUTH.equals(request.getAuthType());
    }
}
