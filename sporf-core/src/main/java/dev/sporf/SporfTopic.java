package dev.sporf;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.servlet.topic.Topic;
import dev.sporf.internal.settings.Kind;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Publishes messages as server-sent events. A message is signed once, however many subscribe. A subscriber that
 * reconnects with {@code Last-Event-ID} gets what it missed, and one that falls 4 MiB behind is cut. Safe for any number
 * of threads.
 *
 * <pre>{@code
 * private final SporfTopic prices = SporfTopic.create();
 *
 * @SporfSigned
 * @GetMapping("/api/prices")
 * void follow(HttpServletRequest request, HttpServletResponse response) throws IOException {
 *     prices.subscribe(request, response);
 * }
 * }</pre>
 */
public final class SporfTopic implements AutoCloseable {
    private static final int DEFAULT_BACKLOG = 1024;

    private final Topic topic;

    private SporfTopic(Topic topic) {
        this.topic = topic;
    }

    /** {@return a topic with a backlog of 1,024} */
    public static SporfTopic create() {
        return create(DEFAULT_BACKLOG);
    }

    /**
     * Makes a topic.
     *
     * @param backlog how many of the newest messages and heartbeats are kept for subscribers that reconnect, from 1 to
     *     65,536; never more than 16 MiB of them
     * @return a topic without subscribers
     */
    public static SporfTopic create(int backlog) {
        Kind.checkRange("A topic's backlog", backlog, 1, 1 << 16);
        return new SporfTopic(new Topic(backlog));
    }

    /**
     * Sends a message to every subscriber, and waits for none of them.
     *
     * @param data any text of up to 1 MiB; its line ends arrive as line feeds
     * @throws IllegalArgumentException if it is too large
     * @throws IllegalStateException if the topic is closed
     */
    public void publish(String data) {
        topic.publish(null, data);
    }

    /**
     * As {@link #publish(String)}, for the listeners of one kind of event.
     *
     * @param name the event's name: one line, and not empty
     * @param data the message
     */
    public void publish(String name, String data) {
        topic.publish(requireNonNull(name), data);
    }

    /**
     * Answers a request with this topic's stream, which is signed if the route is. It returns at once, and the handler
     * must then leave the response alone. It gets nothing from before it joined, unless its {@code Last-Event-ID} is one
     * that this topic gave. The stream is cut when the request's session ends.
     *
     * @param request of a route with async support
     * @param response to which nothing has been written
     * @throws IOException if the client has left
     */
    public void subscribe(HttpServletRequest request, HttpServletResponse response) throws IOException {
        topic.subscribe(request, response);
    }

    /** {@return how many streams are open; a client that has left is noticed only once something is sent to it} */
    public int subscribers() {
        return topic.subscribers();
    }

    /** Ends every stream, after its last message. Later subscribers get what they missed, and then the end. */
    @Override
    public void close() {
        topic.close();
    }
}
