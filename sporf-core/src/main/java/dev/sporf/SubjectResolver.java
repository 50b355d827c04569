package dev.sporf;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import org.jspecify.annotations.Nullable;

/** Names the user whom a response is for, which is sent and signed as {@code Sporf-Subject}. */
@FunctionalInterface
public interface SubjectResolver {
    /** The name of the request's {@link HttpServletRequest#getUserPrincipal() principal}. */
    SubjectResolver PRINCIPAL = request -> {
        Principal principal = request.getUserPrincipal();
        return principal == null ? null : principal.getName();
    };

    /**
     * Called when signing begins, and again as the response is made until it gives a name.
     *
     * @param request the request being answered
     * @return the authenticated user's name, or null if there is none
     */
    @Nullable
    String subject(HttpServletRequest request);
}
