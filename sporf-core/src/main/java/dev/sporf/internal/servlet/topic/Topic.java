package dev.sporf.internal.servlet.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.servlet.FieldValues;
import dev.sporf.internal.servlet.stream.StreamThreads;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One numbered sequence of blocks that many streams share, so that each is signed once. Nothing here waits on a client. */
public final class Topic {
    private static final int MAX_MESSAGE_BYTES = 1 << 20;
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

    private final Bytes id = StreamField.newId();
    private final EventIds eventIds = new EventIds();
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();
    private final ReentrantLock lock = new ReentrantLock();
    private final Backlog backlog;
    private final TopicRoom room;
    private @Nullable Future<?> heartbeats;
    private boolean endsInHeartbeat;
    private boolean closed;

    public Topic(int backlogSize) {
        this(backlogSize, TopicRoom.SHARED);
    }

    Topic(int backlogSize, TopicRoom room) {
        this.backlog = new Backlog(backlogSize);
        this.room = room;
        room.add(this);
    }

    public void publish(@Nullable String name, String data) {
        String lines = lines(name, data);
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException("The topic has been closed");
            }
            append(lines);
        } finally {
            lock.unlock();
        }
        room.trimIfDue();
    }

    public void subscribe(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getMethod().equals("HEAD")) {
            response.setContentType(StreamField.MEDIA_TYPE);
            return;
        }
        Subscription subscription = Subscription.open(request, response, subscriptions::remove);
        if (join(subscription, FieldValues.of(request, StreamField.LAST_EVENT_ID))) {
            subscription.start();
        }
        room.trimIfDue();
    }

    public int subscribers() {
        return subscriptions.size();
    }

    public void close() {
        lock.lock();
        try {
            closed = true;
            subscriptions.forEach(subscription -> subscription.endAt(backlog.next()));
        } finally {
            lock.unlock();
        }
    }

    /** Shortens the backlog to this many bytes, cuts those who are further behind, and returns what is still held. */
    long trimTo(long share) {
        lock.lock();
        try {
            long shared = 0;
            long own = 0;
            for (Subscription subscription : subscriptions) {
                Subscription.Lag lag = subscription.cutIfBehind(share);
                shared = Math.max(shared, lag.shared());
                own += lag.own();
            }
            return backlog.trimTo(share) + shared + own;
        } finally {
            lock.unlock();
        }
    }

    private boolean join(Subscription subscription, @Nullable String lastEventId) throws IOException {
        lock.lock();
        try {
            StreamField field = lastEventId == null || lastEventId.isEmpty() ? fromNow(false) : after(lastEventId);
            List<Backlog.Entry> replay = backlog.from(field.next());
            if (!subscription.begin(field, replay)) {
                return false;
            }
            // It signs a copy of its own, of one block at a time.
            long largest =
                    replay.stream().mapToLong(Backlog.Entry::weight).max().orElse(0);
            room.noteGrowth(largest + (long) Subscription.BYTES_PER_PLACE * replay.size());
            subscriptions.add(subscription);
            if (closed) {
                subscription.endAt(backlog.next());
            } else if (heartbeats == null) {
                heartbeats = StreamThreads.publishEvery(subscription.heartbeat(), this::beat);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** A new subscriber starts on a heartbeat, whose id it can come back with even if no message has reached it. */
    private StreamField fromNow(boolean lost) {
        if (closed) {
            return new StreamField(id, backlog.next(), lost);
        }
        if (!endsInHeartbeat) {
            append("");
        }
        return new StreamField(id, backlog.next() - 1, lost);
    }

    private StreamField after(String lastEventId) {
        OptionalLong last = eventIds.seqOf(lastEventId);
        if (last.isEmpty()) {
            return fromNow(true);
        }
        long wanted = last.getAsLong() + 1;
        return new StreamField(id, Math.max(wanted, backlog.first()), wanted < backlog.first());
    }

    private void beat() {
        lock.lock();
        try {
            if (!closed && !subscriptions.isEmpty()) {
                append("");
            } else if (heartbeats != null) {
                heartbeats.cancel(false);
                heartbeats = null;
            }
        } finally {
            lock.unlock();
        }
        room.trimIfDue();
    }

    private void append(String lines) {
        String eventId = eventIds.of(backlog.next());
        Backlog.Entry entry = backlog.add(Bytes.of(("id:" + eventId + "\n" + lines).getBytes(UTF_8)));
        endsInHeartbeat = lines.isEmpty();
        // One block for each run, and one for the subscribers of unsigned routes.
        Map<Optional<RunId>, byte[]> blocks = new HashMap<>();
        for (Subscription subscription : subscriptions) {
            subscription.offer(blocks.computeIfAbsent(subscription.run(), run -> subscription.blockOf(entry)));
        }
        room.noteGrowth(
                entry.weight() * (1 + blocks.size()) + (long) Subscription.BYTES_PER_PLACE * subscriptions.size());
    }

    private static String lines(@Nullable String name, String data) {
        if (name != null
                && (name.isEmpty()
                        || name.startsWith(" ")
                        || LINE_END.matcher(name).find())) {
            throw new IllegalArgumentException("An event's name must be one line, and not empty or indented");
        }
        StringBuilder lines = new StringBuilder(name == null ? "" : "event:" + name + "\n");
        for (String line : LINE_END.split(data, -1)) {
            // A reader drops one space after the colon.
            lines.append(line.startsWith(" ") ? "data: " : "data:").append(line).append('\n');
        }
        String text = lines.toString();
        if (text.getBytes(UTF_8).length > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("A message may take at most " + MAX_MESSAGE_BYTES + " bytes");
        }
        return text;
    }
}
