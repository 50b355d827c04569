package dev.sporf.samples.im;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sporf.SporfTopic;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Everyone's conversation. The database keeps it, and a topic carries each message, signed once for all. */
@Repository
class Room {
    record Message(long id, String sender, UUID token, String text, Instant sentAt) {}

    /** A page that has missed more reads the history instead. */
    static final int BACKLOG = 64;

    private final SporfTopic topic = SporfTopic.create(BACKLOG);
    private final JdbcClient database;
    private final ObjectMapper json;

    Room(JdbcClient database, ObjectMapper json) {
        this.database = database;
        this.json = json;
    }

    /** One at a time, so that messages are published in the order of their ids. */
    synchronized Message sayOnce(String sender, UUID token, String text) {
        Optional<Message> known = find(sender, token);
        if (known.isPresent()) {
            return known.get();
        }
        database.sql("insert into room_message (sender, token, text) values (?, ?, ?)")
                .params(sender, token, text)
                .update();
        Message message = find(sender, token).orElseThrow();
        topic.publish(json.valueToTree(message).toString());
        return message;
    }

    /** The newest page before an id, newest first. */
    List<Message> before(long id) {
        return database.sql("select * from room_message where id < ? order by id desc limit ?")
                .params(id, Messages.PAGE)
                .query(Message.class)
                .list();
    }

    void follow(HttpServletRequest request, HttpServletResponse response) throws IOException {
        topic.subscribe(request, response);
    }

    private Optional<Message> find(String sender, UUID token) {
        return database.sql("select * from room_message where sender = ? and token = ?")
                .params(sender, token)
                .query(Message.class)
                .optional();
    }
}
