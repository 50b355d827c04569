package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.wire.Text;
import dev.sporf.verifier.Reason;
import java.util.Optional;
import java.util.function.Consumer;

/** Whom the responses are for. One that is for no one changes nothing, since a site's public parts all are. */
final class Subjects {
    /** The newest subject, and the other one before it. */
    record Seen(Optional<String> current, Optional<String> previous) {
        String describe() {
            return current.map(name -> "Responses are for " + quote(name) + ".")
                            .orElse("No response has named a user yet.")
                    + previous.map(name -> " They were for " + quote(name)
                                    + " before. If you did not sign in anew, the session was swapped on the way.")
                            .orElse("");
        }
    }

    private final Optional<String> expected;
    private final Consumer<String> notes;
    private final Consumer<String> warnings;
    private Seen seen = new Seen(Optional.empty(), Optional.empty());

    Subjects(Optional<String> expected, Consumer<String> notes, Consumer<String> warnings) {
        this.expected = expected;
        this.notes = notes;
        this.warnings = warnings;
    }

    /** Takes a response's subject, and returns the one before it if that was another. */
    synchronized Optional<String> note(String subject) throws Refusal {
        if (expected.isPresent() && !expected.get().equals(subject)) {
            throw Refusal.rejected(
                    Reason.WRONG_SUBJECT,
                    "the response was made for " + quote(subject) + ", not for " + quote(expected.get())
                            + ". If you signed in as the right user, the session was swapped on the way");
        }
        if (seen.current().equals(Optional.of(subject))) {
            return Optional.empty();
        }
        seen = new Seen(Optional.of(subject), seen.current());
        (seen.previous().isPresent() ? warnings : notes).accept(seen.describe());
        return seen.previous();
    }

    synchronized Seen seen() {
        return seen;
    }

    private static String quote(String name) {
        return "\"" + Text.printable(name) + "\"";
    }
}
