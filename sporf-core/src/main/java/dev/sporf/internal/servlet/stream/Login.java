package dev.sporf.internal.servlet.stream;

import jakarta.servlet.http.HttpSession;
import java.security.Principal;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a session says of its user, who can leave it without invalidating it.
 *
 * @param user Spring Security's
 * @param logout marks the newest logout from the container's own security
 */
public record Login(@Nullable String user, @Nullable Object logout) {
    private static final String LOGOUT = "dev.sporf.logout";
    private static final String CONTEXT = "org.springframework.security.core.context.SecurityContext";

    static Login of(Function<String, @Nullable Object> attributes) {
        Object context = attributes.apply("SPRING_SECURITY_CONTEXT");
        Object user = context == null ? null : Foreign.call(context, CONTEXT, "getAuthentication");
        return new Login(user instanceof Principal named ? named.getName() : null, attributes.apply(LOGOUT));
    }

    /** The servlet API has no other way to learn of it. */
    public static void noteLogout(HttpSession session) {
        session.setAttribute(LOGOUT, UUID.randomUUID().toString());
    }
}
