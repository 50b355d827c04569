package dev.sporf.samples.mail;

import dev.sporf.samples.common.Accounts;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * A message as its writer sends it.
 *
 * @param key the same for every attempt to send the same text
 * @param to account names, separated by commas or spaces
 * @param replyTo the message that this one answers
 */
record Draft(
        UUID key,
        String to,
        String subject,
        String body,
        @Nullable Long replyTo) {
    private static final int MAX_RECIPIENTS = 10;
    private static final int MAX_TO = 300;
    private static final int MAX_SUBJECT = 200;
    private static final int MAX_BODY = 20_000;

    /** Refuses what cannot be sent, in words for the writer. */
    void check() {
        if (Stream.of(key, to, subject, body).anyMatch(Objects::isNull)) {
            throw refusal("A message needs the fields key, to, subject and body.");
        }
        checkLength("list of recipients", to, MAX_TO);
        checkLength("subject", subject, MAX_SUBJECT);
        checkLength("message", body, MAX_BODY);
        if (recipients().isEmpty() || recipients().size() > MAX_RECIPIENTS) {
            throw refusal("Name from 1 to " + MAX_RECIPIENTS + " recipients.");
        }
        if (replyTo != null && Text.isBlank(body)) {
            throw refusal("Write a reply.");
        }
        if (Text.isBlank(subject + body)) {
            throw refusal("Write a subject or a message.");
        }
    }

    List<String> recipients() {
        return Arrays.stream(to.split("[,;\\s]+"))
                .map(Accounts::normalise)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    boolean isSameAs(Message sent) {
        return sent.to().equals(recipients())
                && sent.subject().equals(subject.strip())
                && sent.body().equals(body);
    }

    private static void checkLength(String what, String text, int limit) {
        if (text.length() > limit) {
            throw refusal("The %s has %d characters, and the limit is %d.".formatted(what, text.length(), limit));
        }
    }

    private static ResponseStatusException refusal(String reason) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, reason);
    }
}
