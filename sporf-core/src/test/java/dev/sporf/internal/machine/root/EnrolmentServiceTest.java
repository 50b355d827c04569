package dev.sporf.internal.machine.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfSettings;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TpmRelay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnrolmentServiceTest {
    private static final Bytes JUNK = Bytes.of(new byte[32]);

    @Test
    void takesOneCredentialAtATimeAndQuotesBetween(@TempDir Path directory) throws Exception {
        try (Swtpm swtpm = Swtpm.start(directory)) {
            TpmRelay relay = swtpm.relay();
            try (RootOfTrust root = RootOfTrust.open(relay.device(), directory)) {
                EnrolmentService desk = root.openEnrolment(Set.of(Role.WEB));
                Hash key = desk.offer().endorsementKeys().get(1).fingerprint();
                ActivationChallenge challenge = new ActivationChallenge(Role.WEB, key, JUNK, JUNK, JUNK);
                relay.hold();
                CompletableFuture<Quote> held = CompletableFuture.supplyAsync(() -> quote(root));
                await().until(relay::isHolding);

                CompletableFuture<EnrolmentService.Reply> first = desk.activate(challenge);
                assertThat(desk.activate(challenge)).isCompletedWithValueMatching(reply -> reply.status() == 503);
                relay.release();

                assertThat(held.join().pcrs()).isNotEmpty();
                assertThat(first.join().status()).isEqualTo(400);
                assertThat(desk.activate(challenge).join().status()).isEqualTo(400);
                assertThat(desk.activate(new ActivationChallenge(Role.TIME, key, JUNK, JUNK, JUNK))
                                .join()
                                .status())
                        .isEqualTo(404);
                assertThat(desk.activate(new ActivationChallenge(Role.WEB, Hash.ZERO, JUNK, JUNK, JUNK))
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

    private static Quote quote(RootOfTrust root) {
        try {
            return root.quoter(Role.WEB).quote(Hash.ZERO);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
