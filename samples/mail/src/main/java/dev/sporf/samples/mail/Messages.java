package dev.sporf.samples.mail;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.web.server.ResponseStatusException;

/** Each user's copies of messages. Every query names the owner, so nobody reaches another's. */
@Repository
class Messages {
    private static final String COPIES = """
            select m.id, m.sender, m.recipients, m.subject, m.body, m.sent_at, c.unread,
                   array(select name from label where owner = c.owner and message = c.message order by name) labels
            from copy c join message m on m.id = c.message
            where c.owner = :owner
            """;
    private static final int PREVIEW_LENGTH = 140;

    private final JdbcClient database;

    Messages(JdbcClient database) {
        this.database = database;
    }

    /** The newest messages under a label whose ids are below {@code before}. */
    List<Message> list(String owner, String label, long before, int limit) {
        return database.sql(COPIES + """
                        and c.message < :before
                        and c.message in (select message from label where owner = :owner and name = :label)
                        order by c.message desc limit :limit
                        """)
                .params(Map.of("owner", owner, "label", label, "before", before, "limit", limit))
                .query((row, index) -> message(row, Text.cut(row.getString("body"), PREVIEW_LENGTH)))
                .list();
    }

    /** Another user's message gets the same 404 as one that does not exist. */
    Message get(String owner, long id) {
        return database.sql(COPIES + "and c.message = :id")
                .params(Map.of("owner", owner, "id", id))
                .query((row, index) -> message(row, row.getString("body")))
                .optional()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "You have no such message."));
    }

    Optional<Long> findSent(String sender, UUID key) {
        return database.sql("select id from message where sender = ? and send_key = ?")
                .params(sender, key)
                .query(Long.class)
                .optional();
    }

    long add(String sender, Draft draft) {
        Object recipients = draft.recipients().toArray(String[]::new);
        return database.sql("""
                        select id from final table (
                            insert into message (sender, send_key, recipients, subject, body, reply_to)
                            values (?, ?, ?, ?, ?, ?))
                        """)
                .params(sender, draft.key(), recipients, draft.subject().strip(), draft.body())
                .param(draft.replyTo())
                .query(Long.class)
                .single();
    }

    /** Makes the owner's copy, or changes it. */
    void putCopy(String owner, long id, boolean unread) {
        database.sql("merge into copy (owner, message, unread) values (?, ?, ?)")
                .params(owner, id, unread)
                .update();
    }

    private static Message message(ResultSet row, String body) throws SQLException {
        return new Message(
                row.getLong("id"),
                row.getString("sender"),
                List.of(row.getObject("recipients", String[].class)),
                row.getString("subject"),
                body,
                row.getObject("sent_at", Instant.class),
                row.getBoolean("unread"),
                List.of(row.getObject("labels", String[].class)));
    }
}
