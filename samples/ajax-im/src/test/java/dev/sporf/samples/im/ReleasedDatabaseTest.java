package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first release's jar wrote the database, under no profile. Dora signed up, and talked to Alice and the room. */
@Tag("slow")
class ReleasedDatabaseTest {
    @Test
    void itOpensWholeAndItsDemoAccountsWorkOnlyUnderTheProfile(@TempDir Path directory) throws IOException {
        RunningSample.restoreReleasedDatabase(directory, "ajax-im");

        try (RunningSample sample = RunningSample.start(ImApplication.class, directory)) {
            Caller dora = new Caller(sample);
            for (String name : List.of("alice", "Bob", "+carol")) {
                assertThat(dora.signIn(name, Accounts.DEMO_PASSWORD).detail()).contains("profile demo");
            }
            assertThat(dora.get("api/updates").status()).isEqualTo(401);

            assertThat(dora.signIn("dora", "doras-own").status()).isEqualTo(204);
            assertThat(values(dora, "api/messages?with=alice", "text")).containsExactly("Make it five", "Tea at four?");
            assertThat(values(dora, "api/room/messages", "text")).containsExactly("Hello, room");
        }
        try (RunningSample demo =
                RunningSample.start(ImApplication.class, directory, "--spring.profiles.active=demo")) {
            Caller alice = Caller.signedIn(demo, "alice");
            assertThat(values(alice, "api/updates", "name")).containsExactly("bob", "carol", "dora");
            assertThat(values(alice, "api/updates", "unread")).containsExactly("0", "0", "1");
        }
    }

    private static List<String> values(Caller caller, String path, String field) {
        return caller.get(path).json().findValuesAsText(field);
    }
}
