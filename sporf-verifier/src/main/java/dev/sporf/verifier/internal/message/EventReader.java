package dev.sporf.verifier.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the verified blocks of one stream as an {@code EventSource} would. */
public final class EventReader {
    private static final Pattern MILLIS = Pattern.compile("[0-9]{1,9}");

    public record Event(String name, String data, String id) {}

    private String lastId;
    private Optional<Duration> retry = Optional.empty();

    public EventReader(String lastId) {
        this.lastId = lastId;
    }

    /** Empty for a block without data, which may still set the id. */
    public Optional<Event> read(Bytes content) {
        String name = "";
        List<String> data = new ArrayList<>();
        for (String line : new String(content.toArray(), UTF_8).lines().toList()) {
            int colon = line.indexOf(':');
            String value = colon < 0 ? "" : line.substring(colon + (line.startsWith(" ", colon + 1) ? 2 : 1));
            switch (colon < 0 ? line : line.substring(0, colon)) {
                case "event" -> name = value;
                case "data" -> data.add(value);
                case "id" -> lastId = value.contains("\0") ? lastId : value;
                case "retry" -> noteRetry(value);
                default -> {}
            }
        }
        return data.isEmpty()
                ? Optional.empty()
                : Optional.of(new Event(name.isEmpty() ? "message" : name, String.join("\n", data), lastId));
    }

    public String lastId() {
        return lastId;
    }

    /** How long the server asks its clients to wait before they reconnect. */
    public Optional<Duration> retry() {
        return retry;
    }

    private void noteRetry(String value) {
        if (MILLIS.matcher(value).matches()) {
            retry = Optional.of(Duration.ofMillis(Long.parseLong(value)));
        }
    }
}
