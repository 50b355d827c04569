package dev.sporf.samples.mail;

import dev.sporf.samples.common.Accounts;
import java.util.List;
import java.util.Objects;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/** Delivers a message to all its recipients or to none, and once however often it is sent. */
@Service
class PostOffice {
    private final Accounts accounts;
    private final Messages messages;
    private final Labels labels;
    private final TransactionTemplate transaction;

    PostOffice(Accounts accounts, Messages messages, Labels labels, TransactionTemplate transaction) {
        this.accounts = accounts;
        this.messages = messages;
        this.labels = labels;
        this.transaction = transaction;
    }

    /** Returns the message's id. */
    long send(String sender, Draft draft) {
        draft.check();
        checkRecipients(draft.recipients());
        if (draft.replyTo() != null) {
            messages.get(sender, draft.replyTo()); // Refuses a message that is not the sender's.
        }
        try {
            return Objects.requireNonNull(transaction.execute(status -> deliver(sender, draft)));
        } catch (DuplicateKeyException e) {
            return sentEarlier(sender, draft);
        }
    }

    private long deliver(String sender, Draft draft) {
        long id = messages.add(sender, draft);
        messages.putCopy(sender, id, false);
        labels.file(sender, id, Labels.SENT);
        for (String recipient : draft.recipients()) {
            messages.putCopy(recipient, id, true);
            labels.file(recipient, id, Labels.INBOX);
        }
        return id;
    }

    private long sentEarlier(String sender, Draft draft) {
        Message earlier =
                messages.get(sender, messages.findSent(sender, draft.key()).orElseThrow());
        if (!draft.isSameAs(earlier)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Another message was sent with this key.");
        }
        return earlier.id();
    }

    private void checkRecipients(List<String> names) {
        List<String> unknown =
                names.stream().filter(name -> !accounts.exists(name)).toList();
        if (!unknown.isEmpty()) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "There is no account named " + String.join(" or ", unknown) + ".");
        }
    }
}
