package dev.sporf.internal.servlet.stream;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches one of Spring Session's. A request has only a copy of it, which never learns what other requests did. */
record StoredSession(Object repository, String id, Login login) implements SessionWatch {
    private static final Logger log = LoggerFactory.getLogger(StoredSession.class);
    private static final String REPOSITORY = "org.springframework.session.SessionRepository";
    private static final String SESSION = "org.springframework.session.Session";

    /** Reads the attributes of Spring Session's filter, since Sporf's is outside it and does not see its wrapper. */
    static @Nullable StoredSession of(HttpServletRequest request) {
        Object repository = request.getAttribute(REPOSITORY);
        return repository != null && request.getAttribute(REPOSITORY + ".CURRENT_SESSION") instanceof HttpSession copy
                ? new StoredSession(repository, copy.getId(), Login.of(copy::getAttribute))
                : null;
    }

    @Override
    public Standing glance() {
        return Standing.UNSURE;
    }

    @Override
    public boolean lasts() {
        try {
            Object stored = Foreign.call(repository, REPOSITORY, "findById", String.class, id);
            return stored != null
                    && login.equals(
                            Login.of(name -> Foreign.call(stored, SESSION, "getAttribute", String.class, name)));
        } catch (RuntimeException e) {
            log.warn("Cutting a stream, since its session cannot be read: {}", e.toString());
            return false;
        }
    }
}
