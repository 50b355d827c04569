package dev.sporf.samples.im;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.samples.im.Buddies.Buddy;
import dev.sporf.samples.im.Messages.Message;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.event.LogoutSuccessEvent;
import org.springframework.stereotype.Service;
import org.springframework.util.DigestUtils;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.server.ResponseStatusException;

/** Long polls: each waits, without a thread, until its user has something new. Sporf signs it when it is answered. */
@Service
class Updates {
    /** The next poll gives back {@code after} and {@code listTag}, to say what the page has. */
    record Update(List<Message> messages, boolean more, long after, List<Buddy> buddies, String listTag) {}

    private record Poll(
            String user,
            HttpSession session,
            String sessionId,
            long after,
            String listTag,
            DeferredResult<Update> result) {}

    static final int MAX_POLLS_PER_USER = 8;
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final Queue<Poll> open = new ConcurrentLinkedQueue<>();
    private final Messages messages;
    private final Buddies buddies;
    private final Presence presence;
    private volatile boolean stopping;

    Updates(Messages messages, Buddies buddies, Presence presence) {
        this.messages = messages;
        this.buddies = buddies;
        this.presence = presence;
    }

    DeferredResult<Update> await(String user, HttpSession session, @Nullable Long after, String listTag) {
        if (presence.arrive(user)) {
            buddies.watching(user).forEach(this::wake);
        }
        DeferredResult<Update> result = new DeferredResult<>(TIMEOUT.toMillis());
        long from = after == null ? messages.newestId() : after;
        Poll poll = new Poll(user, session, session.getId(), from, listTag, result);
        result.onTimeout(() -> answer(poll, read(poll)));
        result.onCompletion(() -> open.remove(poll));

        // Listed before it looks, so that nothing can slip in between.
        open.add(poll);
        answerIfNew(poll);
        if (stopping) {
            stop();
        }
        List<Poll> own = waiting(user);
        if (own.size() > MAX_POLLS_PER_USER) {
            refuse(own.get(0), HttpStatus.TOO_MANY_REQUESTS, "You have too many windows open.");
        }
        return result;
    }

    /** Call it after changing something that this user sees. */
    void wake(String user) {
        waiting(user).forEach(this::answerIfNew);
    }

    List<Poll> waiting(String user) {
        return open.stream()
                .filter(poll -> poll.user().equals(user) && !poll.result().isSetOrExpired())
                .toList();
    }

    /** Ends that session's polls. The user stays online if another session has one. */
    @EventListener
    void signedOut(LogoutSuccessEvent event) {
        String user = event.getAuthentication().getName();
        wake(user);
        if (waiting(user).isEmpty()) {
            presence.leave(user);
            buddies.watching(user).forEach(this::wake);
        }
    }

    /** Sporf waits for signed requests before it stops, so open polls would hold up Ctrl-C until they time out. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
        open.forEach(poll -> refuse(poll, HttpStatus.SERVICE_UNAVAILABLE, "The server is stopping."));
    }

    private void answerIfNew(Poll poll) {
        Update update = read(poll);
        if (!update.messages().isEmpty() || !update.listTag().equals(poll.listTag()) || !lasts(poll)) {
            answer(poll, update);
        }
    }

    /** A poll was let in when it came, and its user may have signed out since. */
    private static void answer(Poll poll, Update update) {
        if (lasts(poll)) {
            poll.result().setResult(update);
        } else {
            refuse(poll, HttpStatus.UNAUTHORIZED, "Sign in first.");
        }
    }

    /** A session gets a new id when someone else signs in on it. */
    private static boolean lasts(Poll poll) {
        try {
            var unused = poll.session().getCreationTime();
            return poll.session().getId().equals(poll.sessionId());
        } catch (IllegalStateException invalidated) {
            return false;
        }
    }

    private Update read(Poll poll) {
        List<Message> news = messages.after(poll.user(), poll.after());
        long after = news.isEmpty() ? poll.after() : news.get(news.size() - 1).id();
        List<Buddy> list = buddies.of(poll.user());
        String tag = DigestUtils.md5DigestAsHex(list.toString().getBytes(UTF_8));
        return new Update(news, news.size() == Messages.PAGE, after, list, tag);
    }

    private static void refuse(Poll poll, HttpStatus status, String why) {
        poll.result().setErrorResult(new ResponseStatusException(status, why));
    }
}
