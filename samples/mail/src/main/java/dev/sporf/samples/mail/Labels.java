package dev.sporf.samples.mail;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.web.server.ResponseStatusException;

/** A label is a folder, except that a message can have several. It lasts while a message has it. */
@Repository
class Labels {
    static final String INBOX = "Inbox";
    static final String SENT = "Sent";

    private static final List<String> FIXED = List.of(INBOX, SENT);
    private static final int MAX_LENGTH = 30;
    private static final int MAX_LABELS = 50;

    record Label(String name, int unread) {}

    private final JdbcClient database;

    Labels(JdbcClient database) {
        this.database = database;
    }

    /** Inbox, Sent, and then the user's own labels. Mail to oneself is unread in the Inbox, and not in Sent. */
    List<Label> of(String owner) {
        Map<String, Label> labels = new LinkedHashMap<>();
        FIXED.forEach(name -> labels.put(name, new Label(name, 0)));
        database.sql("""
                        select l.name, count(*) filter (where c.unread and l.name <> ?) unread
                        from label l join copy c on c.owner = l.owner and c.message = l.message
                        where l.owner = ? group by l.name order by l.name
                        """)
                .params(SENT, owner)
                .query((row, index) -> new Label(row.getString("name"), row.getInt("unread")))
                .list()
                .forEach(label -> labels.put(label.name(), label));
        return List.copyOf(labels.values());
    }

    /** Adds a label of the user's own, spelled as they first spelled it. */
    void add(String owner, long message, String typed) {
        String name = Text.tidy(typed);
        if (name.length() > MAX_LENGTH || Text.isBlank(name)) {
            throw refusal("A label has from 1 to " + MAX_LENGTH + " characters that can be seen.");
        }
        refuseFixed(fixed -> Text.lookAlike(fixed, name));
        List<String> known = of(owner).stream().map(Label::name).toList();
        Optional<String> existing = known.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .or(() -> known.stream()
                        .filter(each -> Text.lookAlike(each, name))
                        .findFirst());
        if (existing.isEmpty() && known.size() >= FIXED.size() + MAX_LABELS) {
            throw refusal("You have " + MAX_LABELS + " labels, which is the limit.");
        }
        file(owner, message, existing.orElse(name));
    }

    /** Takes the name as it is stored, which in an older database may be one that {@link #add} refuses. */
    void remove(String owner, long message, String name) {
        refuseFixed(name::equalsIgnoreCase);
        database.sql("delete from label where owner = ? and name = ? and message = ?")
                .params(owner, name, message)
                .update();
    }

    void file(String owner, long message, String name) {
        database.sql("merge into label (owner, name, message) values (?, ?, ?)")
                .params(owner, name, message)
                .update();
    }

    private static void refuseFixed(Predicate<String> isMeant) {
        if (FIXED.stream().anyMatch(isMeant)) {
            throw refusal("Inbox and Sent cannot be added or removed.");
        }
    }

    private static ResponseStatusException refusal(String reason) {
        return new ResponseStatusException(HttpStatus.BAD_REQUEST, reason);
    }
}
