package dev.sporf.samples.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.core.env.Environment;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.web.server.ResponseStatusException;

/** The people who can sign in. Names are in lower case. */
public final class Accounts implements UserDetailsService, InitializingBean {
    /** The password of every demo account. */
    public static final String DEMO_PASSWORD = "sporf-demo";

    private static final List<String> DEMO_NAMES = List.of("alice", "bob", "carol");
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{1,19}");
    private static final int MIN_PASSWORD_LENGTH = 8;
    private static final int MAX_PASSWORD_BYTES = 72; // All that bcrypt reads.

    private final PasswordEncoder encoder = PasswordEncoderFactories.createDelegatingPasswordEncoder();
    private final JdbcClient database;
    private final boolean demo;

    Accounts(JdbcClient database, SampleProperties properties, Environment environment) {
        this.database = database;
        this.demo = environment.matchesProfiles("demo") && properties.demoAccounts();
    }

    /** {@return a name as it was typed, in the form in which it is stored} */
    public static String normalise(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** {@return the names of the demo accounts; none outside the profile {@code demo}} */
    public List<String> demoNames() {
        return demo ? DEMO_NAMES : List.of();
    }

    /** {@return whether an account has exactly this name} */
    public boolean exists(String name) {
        return passwordHash(name).isPresent();
    }

    @Override
    public UserDetails loadUserByUsername(String typed) {
        String name = normalise(typed);
        String hash = passwordHash(name).orElseThrow(() -> new UsernameNotFoundException("No such account"));
        // A database outlives the profile. Someone who chose such a name, and a password of their own, is let in.
        boolean closed = isClosedDemoName(name) && encoder.matches(DEMO_PASSWORD, hash);
        return User.withUsername(name).password(hash).disabled(closed).build();
    }

    @Override
    public void afterPropertiesSet() {
        for (String name : demoNames()) {
            if (!exists(name)) {
                create(name, DEMO_PASSWORD);
            }
        }
    }

    void create(String name, String password) {
        if (!NAME.matcher(name).matches()) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "A name has 2 to 20 letters a to z, digits or _, and starts with a letter.");
        }
        if (password.length() < MIN_PASSWORD_LENGTH || password.getBytes(UTF_8).length > MAX_PASSWORD_BYTES) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A password has at least 8 characters, and at most 72 bytes.");
        }
        if (isClosedDemoName(name) && password.equals(DEMO_PASSWORD)) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "Everyone knows that name and password from the demo. Choose another.");
        }
        try {
            database.sql("insert into account (name, password_hash) values (?, ?)")
                    .params(name, encoder.encode(password))
                    .update();
        } catch (DuplicateKeyException e) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "The name " + name + " is taken.", e);
        }
    }

    private boolean isClosedDemoName(String name) {
        return !demo && DEMO_NAMES.contains(name);
    }

    private Optional<String> passwordHash(String name) {
        return database.sql("select password_hash from account where name = ?")
                .param(name)
                .query(String.class)
                .optional();
    }
}
