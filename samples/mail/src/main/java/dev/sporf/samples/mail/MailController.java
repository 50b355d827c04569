package dev.sporf.samples.mail;

import java.security.Principal;
import java.util.List;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The page's API. Nothing here knows of Sporf: {@code sporf.paths} signs every answer under {@code /api}. */
@RestController
@RequestMapping("/api")
class MailController {
    private static final int PAGE_SIZE = 50;

    record Mailbox(List<Labels.Label> labels, List<Message> messages, boolean more) {}

    record Sent(long id) {}

    private final Messages messages;
    private final Labels labels;
    private final PostOffice postOffice;

    MailController(Messages messages, Labels labels, PostOffice postOffice) {
        this.messages = messages;
        this.labels = labels;
        this.postOffice = postOffice;
    }

    /** What the page polls: every label's unread count, and one page of one label. */
    @GetMapping("/mailbox")
    Mailbox mailbox(
            Principal user,
            @RequestParam(name = "label", defaultValue = Labels.INBOX) String label,
            @RequestParam(name = "before", defaultValue = "" + Long.MAX_VALUE) long before) {
        List<Message> found = messages.list(user.getName(), label, before, PAGE_SIZE + 1);
        List<Message> page = found.stream().limit(PAGE_SIZE).toList();
        return new Mailbox(labels.of(user.getName()), page, found.size() > PAGE_SIZE);
    }

    @PostMapping("/messages")
    Sent send(Principal user, @RequestBody Draft draft) {
        return new Sent(postOffice.send(user.getName(), draft));
    }

    @GetMapping("/messages/{id}")
    Message read(Principal user, @PathVariable("id") long id) {
        return messages.get(user.getName(), id);
    }

    @PostMapping("/messages/{id}/read")
    Message markRead(Principal user, @PathVariable("id") long id) {
        messages.putCopy(user.getName(), read(user, id).id(), false);
        return read(user, id);
    }

    @PostMapping("/messages/{id}/labels")
    Message addLabel(Principal user, @PathVariable("id") long id, @RequestParam("name") String name) {
        labels.add(user.getName(), read(user, id).id(), name);
        return read(user, id);
    }

    @DeleteMapping("/messages/{id}/labels")
    Message removeLabel(Principal user, @PathVariable("id") long id, @RequestParam("name") String name) {
        labels.remove(user.getName(), id, name);
        return read(user, id);
    }
}
