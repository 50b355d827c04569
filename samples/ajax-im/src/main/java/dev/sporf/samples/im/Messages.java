package dev.sporf.samples.im;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What people have written. Every query names the user who asks, and finds only what they sent or received. */
@Repository
class Messages {
    record Message(long id, String sender, String recipient, UUID token, String text, Instant sentAt) {}

    static final int PAGE = 50;

    private final JdbcClient database;

    Messages(JdbcClient database) {
        this.database = database;
    }

    /** One at a time, so that ids appear in order and a poll cannot pass over one. */
    synchronized Message addOnce(String sender, String recipient, UUID token, String text) {
        if (find(sender, token).isEmpty()) {
            database.sql("insert into message (sender, recipient, token, text) values (?, ?, ?, ?)")
                    .params(sender, recipient, token, text)
                    .update();
        }
        return find(sender, token).orElseThrow();
    }

    /** The oldest page of what came after an id. */
    List<Message> after(String user, long id) {
        return database.sql("select * from message where id > ? and ? in (sender, recipient) order by id limit ?")
                .params(id, user, PAGE)
                .query(Message.class)
                .list();
    }

    /** The newest page of a conversation before an id, newest first. */
    List<Message> before(String user, String buddy, long id) {
        return database.sql("""
                        select * from message
                        where (sender, recipient) in ((?, ?), (?, ?)) and id < ? order by id desc limit ?""")
                .params(user, buddy, buddy, user, id, PAGE)
                .query(Message.class)
                .list();
    }

    long newestId() {
        return database.sql("select coalesce(max(id), 0) from message")
                .query(Long.class)
                .single();
    }

    private Optional<Message> find(String sender, UUID token) {
        return database.sql("select * from message where sender = ? and token = ?")
                .params(sender, token)
                .query(Message.class)
                .optional();
    }
}
