package dev.sporf.samples.mail;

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

/** The first release's jar wrote the database, under no profile. Dora signed up, and labelled a message of Alice's. */
@Tag("slow")
class ReleasedDatabaseTest {
    @Test
    void itOpensWholeAndItsDemoAccountsWorkOnlyUnderTheProfile(@TempDir Path directory) throws IOException {
        RunningSample.restoreReleasedDatabase(directory, "mail");

        try (RunningSample sample = RunningSample.start(MailApplication.class, directory)) {
            Caller dora = new Caller(sample);
            assertThat(dora.signIn("alice", Accounts.DEMO_PASSWORD).detail()).contains("profile demo");
            assertThat(dora.get("api/mailbox").status()).isEqualTo(401);

            assertThat(dora.signIn("dora", "doras-own").status()).isEqualTo(204);
            assertThat(subjects(dora, "Plans")).containsExactly("Tea");
        }
        try (RunningSample demo =
                RunningSample.start(MailApplication.class, directory, "--spring.profiles.active=demo")) {
            Caller alice = Caller.signedIn(demo, "alice");
            assertThat(subjects(alice, "Sent")).containsExactly("Tea", "Lunch?");
            assertThat(subjects(alice, "Inbox"))
                    .containsExactly("Why new mail is highlighted", "Release checklist", "Train times for Friday");
        }
    }

    private static List<String> subjects(Caller caller, String label) {
        return caller.get("api/mailbox?label=" + label).json().findValuesAsText("subject");
    }
}
