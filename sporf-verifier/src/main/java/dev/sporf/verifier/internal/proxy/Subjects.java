package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.internal.message.Cache;
import dev.sporf.verifier.internal.upkeep.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Whom the responses may be for. Binding shows that the client's credentials arrived, but a hop can add a field that no
 * one watches. So the same credentials must go on naming the same user. A response for no one always passes, since a
 * site's public parts all are. The extension's {@code subjects.js} has the same rules.
 */
final class Subjects {
    private static final int REMEMBERED = 4096;

    /** A request, and how many sign-ins there may have been before it left. */
    record Asked(String target, boolean mayChangeState, SentCredentials credentials, long signIns) {
        Hash atItsPath() {
            return credentials.digest(target.split("\\?", 2)[0]);
        }

        /** A form does, and so does the end of a sign-in elsewhere, which comes with a code or leads on. */
        boolean maySignIn(int status, List<String> setCookies) {
            return mayChangeState || (!setCookies.isEmpty() && (target.contains("?") || status / 100 == 3));
        }
    }

    private final Optional<String> expected;
    private final Consumer<String> notes;
    private final Cache<Hash, String> users = Cache.ofEntries(REMEMBERED);

    /** Credentials that have named no one since the last sign-in: at one path, or anywhere if given to no one. */
    private final Cache<Hash, Boolean> anonymous = Cache.ofEntries(REMEMBERED);

    private long signIns;
    private Optional<String> newest = Optional.empty();

    Subjects(Optional<String> expected, Consumer<String> notes) {
        this.expected = expected;
        this.notes = notes;
    }

    synchronized Asked ask(String target, boolean mayChangeState, SentCredentials credentials) {
        return new Asked(target, mayChangeState, credentials, signIns);
    }

    /** Takes what a signed response says, and refuses it if it is for a user whom the client did not ask to be. */
    synchronized void check(Asked asked, int status, List<String> setCookies, Optional<String> subject)
            throws BlockedException {
        if (expected.isEmpty()) {
            follow(
                    asked,
                    asked.maySignIn(status, setCookies),
                    asked.credentials().with(setCookies),
                    subject);
        } else if (subject.isPresent() && !subject.equals(expected)) {
            throw wrong(subject.get(), "not for " + Words.quoted(expected.get()) + ", whom --subject names");
        }
        if (subject.isPresent() && !subject.equals(newest)) {
            newest = subject;
            notes.accept(describe(subject));
        }
    }

    synchronized Optional<String> newest() {
        return newest;
    }

    static String describe(Optional<String> subject) {
        return subject.map(name -> "Responses are for " + Words.quoted(name) + ".")
                .orElse("No response has named a user yet.");
    }

    private void follow(Asked asked, boolean maySignIn, SentCredentials next, Optional<String> subject)
            throws BlockedException {
        SentCredentials sent = asked.credentials();
        Hash key = sent.digest();
        String known = users.find(key).orElse(null);
        boolean isNoOnes = sent.isEmpty() || anonymous.find(key).isPresent();
        if (subject.isPresent()) {
            String name = subject.get();
            boolean isNewSession = maySignIn && !next.includes(sent);
            if (known != null && !known.equals(name) && !isNewSession) {
                throw wrong(
                        name, "but the same credentials were " + Words.quoted(known) + "'s, who has not signed out");
            }
            if (known == null
                    && !maySignIn
                    && (isNoOnes || anonymous.find(asked.atItsPath()).isPresent())) {
                throw wrong(
                        name,
                        "but the client has not signed in. If a gateway or a certificate names you, give --subject");
            }
            // A sign-in names its user by what is in its body or its URL, so its cookies are not yet that user's.
            if (!isNewSession && (known != null || !maySignIn || sent.hasAuthorization())) {
                users.put(key, name);
                users.put(next.digest(), name);
            }
        } else if (maySignIn) {
            users.remove(key);
        } else if (known == null && asked.signIns() == signIns) {
            anonymous.put(asked.atItsPath(), true);
            if (isNoOnes) {
                anonymous.put(next.digest(), true);
            }
        }
        if (maySignIn) {
            signIns++;
            anonymous.clear();
        }
    }

    private static BlockedException wrong(String subject, String why) {
        return BlockedException.rejected(
                Reason.WRONG_SUBJECT, "the response was made for " + Words.quoted(subject) + ", " + why);
    }
}
