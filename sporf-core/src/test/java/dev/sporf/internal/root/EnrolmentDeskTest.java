package dev.sporf.internal.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.internal.enrolment.Challenge;
import dev.sporf.internal.quote.Quote;
import dev.sporf.internal.quote.Role;
import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmRelay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnrolmentDeskTest {
    private static final Bytes JUNK = Bytes.of(new byte[32]);

    @Test
    void takesOneCredentialAtATimeAndQuotesBetween(@TempDir Path directory) throws Exception {
        try (Swtpm swtpm = Swtpm.start(directory)) {
            TpmRelay relay = swtpm.relay();
            try (Root root = Root.open(relay.device(), directory)) {
                EnrolmentDesk desk = root.openEnrolment(Set.of(Role.WEB));
                Hash key = desk.offer().endorsementKeys().get(1).fingerprint();
                Challenge challenge = new Challenge(Role.WEB, key, JUNK, JUNK, JUNK);
                relay.hold();
                CompletableFuture<Quote> held = CompletableFuture.supplyAsync(() -> quote(root));
                await().until(relay::isHolding);

                CompletableFuture<EnrolmentDesk.Reply> first = desk.activate(challenge);
                assertThat(desk.activate(challenge)).isCompletedWithValueMatching(reply -> reply.status() == 503);
                relay.release();

                assertThat(held.join().pcrs()).isNotEmpty();
                assertThat(first.join().status()).isEqualTo(400);
                assertThat(desk.activate(challenge).join().status()).isEqualTo(400);
                assertThat(desk.activate(new Challenge(Role.TIME, key, JUNK, JUNK, JUNK))
                                .join()
                                .status())
                        .isEqualTo(404);
                assertThat(desk.activate(new Challenge(Role.WEB, Hash.ZERO, JUNK, JUNK, JUNK))
                                .join()
                                .status())
                        .isEqualTo(404);

                swtpm.restart();
                assertThat(desk.activate(challenge).join().body().toString()).contains("restart the server");
                assertThat(quote(root).pcrs()).isNotEmpty();
            }
        }
    }

    @Test
    void theSoftwareRootCannotBeEnrolled() {
        assertThatThrownBy(() -> SporfSettings.builder().enrolment(true).build())
                .hasMessageContainingAll("sporf.enrolment.enabled", "sporf.tpm.device");
    }

    private static Quote quote(Root root) {
        try {
            return root.quoter(Role.WEB).quote(Hash.ZERO);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
