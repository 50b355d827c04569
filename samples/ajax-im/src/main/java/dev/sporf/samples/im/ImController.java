package dev.sporf.samples.im;

import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.im.Messages.Message;
import dev.sporf.samples.im.Updates.Update;
import dev.sporf.spring.SporfSigned;
import jakarta.servlet.http.HttpSession;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.server.ResponseStatusException;

/** The messenger's routes. The annotation is all that they know of Sporf. */
@SporfSigned
@RestController
@RequestMapping("/api")
class ImController {
    record History(List<Message> messages, boolean more) {}

    record Name(@Nullable String name) {}

    private final Accounts accounts;
    private final Buddies buddies;
    private final Messages messages;
    private final Updates updates;

    ImController(Accounts accounts, Buddies buddies, Messages messages, Updates updates) {
        this.accounts = accounts;
        this.buddies = buddies;
        this.messages = messages;
        this.updates = updates;
    }

    @GetMapping("/updates")
    DeferredResult<Update> updates(
            Principal user,
            HttpSession session,
            @RequestParam(required = false) @Nullable Long after,
            @RequestParam(defaultValue = "") String listTag) {
        return updates.await(user.getName(), session, after, listTag);
    }

    @GetMapping("/messages")
    History history(Principal user, @RequestParam String with, @RequestParam Optional<Long> before) {
        List<Message> page = messages.before(user.getName(), with, before.orElse(Long.MAX_VALUE));
        return new History(page, page.size() == Messages.PAGE);
    }

    @PostMapping("/messages")
    Message send(Principal user, @RequestBody Draft draft) {
        String sender = user.getName();
        String recipient = someoneElse(user, draft.to());
        String text = draft.checkedText();
        UUID token = draft.checkedToken();
        if (!buddies.add(sender, recipient) || !buddies.add(recipient, sender)) {
            throw badRequest("Your buddy list, or that of " + recipient + ", is full.");
        }
        Message message = messages.addOnce(sender, recipient, token, text);
        updates.wake(recipient);
        updates.wake(sender);
        return message;
    }

    @PostMapping("/buddies")
    Name addBuddy(Principal user, @RequestBody Name buddy) {
        String name = someoneElse(user, buddy.name());
        if (!buddies.add(user.getName(), name)) {
            throw badRequest("A buddy list holds at most " + Buddies.MAX + " people.");
        }
        updates.wake(user.getName());
        return new Name(name);
    }

    @DeleteMapping("/buddies/{name}")
    void removeBuddy(Principal user, @PathVariable String name) {
        buddies.remove(user.getName(), name);
        updates.wake(user.getName());
    }

    @PostMapping("/buddies/{name}/read")
    void markRead(Principal user, @PathVariable String name, @RequestParam long upTo) {
        buddies.markRead(user.getName(), name, Math.min(upTo, messages.newestId()));
        updates.wake(user.getName());
    }

    private String someoneElse(Principal user, @Nullable String typed) {
        String name = Accounts.normalise(typed == null ? "" : typed);
        if (name.equals(user.getName())) {
            throw badRequest("That is your own name.");
        }
        if (!accounts.exists(name)) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "Nobody has that name.");
        }
        return name;
    }

    private static ResponseStatusException badRequest(String why) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, why);
    }
}
