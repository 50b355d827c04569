package dev.sporf.samples.im;

import dev.sporf.samples.common.Accounts;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Each user's buddy list. */
@Repository
class Buddies {
    /** With nothing unread, {@code firstUnread} is 0. */
    record Buddy(String name, boolean online, int unread, long firstUnread) {}

    static final int MAX = 200;

    private final JdbcClient database;
    private final Presence presence;

    Buddies(JdbcClient database, Presence presence, Accounts accounts) {
        this.database = database;
        this.presence = presence;
        List<String> demo = accounts.demoNames();
        for (String owner : demo) {
            if (of(owner).isEmpty()) {
                demo.stream().filter(name -> !name.equals(owner)).forEach(name -> add(owner, name));
            }
        }
    }

    List<Buddy> of(String owner) {
        return database.sql("""
                        select name, count(id) as unread, min(id) as first_unread
                        from buddy left join message on sender = name and recipient = owner and id > read_up_to
                        where owner = ? and listed group by name order by name""")
                .param(owner)
                .query((row, number) -> {
                    String name = row.getString("name");
                    return new Buddy(name, presence.isOnline(name), row.getInt("unread"), row.getLong("first_unread"));
                })
                .list();
    }

    /** Those who have this user on their list. */
    List<String> watching(String name) {
        return database.sql("select owner from buddy where name = ? and listed")
                .param(name)
                .query(String.class)
                .list();
    }

    /** Returns false if the list is full. */
    synchronized boolean add(String owner, String name) {
        List<String> names = database.sql("select name from buddy where owner = ? and listed")
                .param(owner)
                .query(String.class)
                .list();
        if (names.contains(name)) {
            return true;
        }
        if (names.size() >= MAX) {
            return false;
        }
        database.sql("merge into buddy (owner, name, listed) values (?, ?, true)")
                .params(owner, name)
                .update();
        return true;
    }

    void remove(String owner, String name) {
        database.sql("update buddy set listed = false where owner = ? and name = ?")
                .params(owner, name)
                .update();
    }

    void markRead(String owner, String name, long upTo) {
        database.sql("update buddy set read_up_to = greatest(read_up_to, ?) where owner = ? and name = ?")
                .params(upTo, owner, name)
                .update();
    }
}
