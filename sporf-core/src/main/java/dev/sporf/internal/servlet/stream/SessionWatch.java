package dev.sporf.internal.servlet.stream;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;

/** Tells whether the session in which a stream was opened still lasts, without counting as a use of it. */
public interface SessionWatch {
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

    /**
     * Watches the session as it is now. A stream that never had one goes on.
     *
     * @param hadSession whether the application was given one, which may have ended while the handler ran
     */
    static SessionWatch of(HttpServletRequest request, boolean hadSession) {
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
        boolean hasEnded = hadSession || HttpServletRequest.FORM_AUTH.equals(request.getAuthType());
        Standing standing = hasEnded ? Standing.ENDED : Standing.LASTS;
        return () -> standing;
    }
}
