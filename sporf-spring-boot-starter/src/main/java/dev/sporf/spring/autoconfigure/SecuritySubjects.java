package dev.sporf.spring.autoconfigure;

import dev.sporf.SubjectResolver;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationTrustResolver;
import org.springframework.security.authentication.AuthenticationTrustResolverImpl;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** Names Spring Security's user also where no controller runs, as on its own 403. */
final class SecuritySubjects implements SubjectResolver {
    // Present only while the security chain is on the stack. Outside it, a thread's context is not this request's.
    private static final String IN_CHAIN = "org.springframework.security.web.FilterChainProxy.APPLIED";

    private final AuthenticationTrustResolver trust = new AuthenticationTrustResolverImpl();
    private final Supplier<SecurityContextHolderStrategy> contexts;

    SecuritySubjects(Supplier<SecurityContextHolderStrategy> contexts) {
        this.contexts = contexts;
    }

    @Override
    public @Nullable String subject(HttpServletRequest request) {
        String principal = SubjectResolver.PRINCIPAL.subject(request);
        if (principal != null || request.getAttribute(IN_CHAIN) == null) {
            return principal;
        }
        Authentication user = contexts.get().getContext().getAuthentication();
        return trust.isAuthenticated(user) ? user.getName() : null;
    }
}
