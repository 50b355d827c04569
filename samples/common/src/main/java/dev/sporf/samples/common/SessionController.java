package dev.sporf.samples.common;

import static java.util.Objects.requireNonNullElse;

import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Who is signed in, and signing up. Spring Security itself answers {@code /api/login} and {@code /api/logout}. */
@RestController
class SessionController {
    record SignedIn(@Nullable String user, String csrf) {}

    record SignUp(@Nullable String name, @Nullable String password) {}

    private final Accounts accounts;

    SessionController(Accounts accounts) {
        this.accounts = accounts;
    }

    @GetMapping("/api/session")
    SignedIn session(@Nullable Principal user, CsrfToken csrf) {
        return new SignedIn(user == null ? null : user.getName(), csrf.getToken());
    }

    @PostMapping("/api/accounts")
    @ResponseStatus(HttpStatus.CREATED)
    void signUp(@RequestBody SignUp form) {
        String name = Accounts.normalise(requireNonNullElse(form.name(), ""));
        accounts.create(name, requireNonNullElse(form.password(), ""));
    }
}
