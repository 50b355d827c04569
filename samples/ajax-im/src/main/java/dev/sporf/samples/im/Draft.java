package dev.sporf.samples.im;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A message as a page sends it. One for the room has no recipient. */
record Draft(
        @Nullable String to, @Nullable UUID token, @Nullable String text) {
    private static final int MAX_TEXT = 2000;

    String checkedText() {
        if (text == null || text.isBlank() || text.length() > MAX_TEXT) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A message has 1 to " + MAX_TEXT + " characters.");
        }
        return text;
    }

    UUID checkedToken() {
        if (token == null) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "A message needs a token: a UUID that stays the same if it is sent again.");
        }
        return token;
    }
}
