package dev.sporf.samples.mail;

import java.time.Instant;
import java.util.List;

/** A message as one user has it. In a list, {@code body} is only its beginning. */
record Message(
        long id,
        String from,
        List<String> to,
        String subject,
        String body,
        Instant sentAt,
        boolean unread,
        List<String> labels) {}
