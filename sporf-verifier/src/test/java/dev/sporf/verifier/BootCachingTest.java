package dev.sporf.verifier;

import static dev.sporf.testing.TestBoot.PLAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.internal.boot.LoggedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BootCachingTest extends OnLineFixture {
    @Test
    void aForgedLogDoesNotStandForTheRunsAndAGoodOneIsFetchedOnce() throws Exception {
        BootVectorWriter.boot(site.web, PLAIN.log());
        Baseline boots = Baseline.EMPTY.withBoot(BootBaseline.EMPTY.plus(LoggedBoot.of(PLAIN.log())));
        PolicyDocument policy = PolicyReader.read(site.policyJson()).withBaseline("shop", boots);
        SporfClient client = builder(Policy.parse(new String(PolicyWriter.write(policy), StandardCharsets.UTF_8)))
                .build();

        site.web.boot = Optional.of(PLAIN.withOptions("forged").log().toEntry());
        assertRejected(() -> client.send(server.request("/api").build()), Reason.LOG_MISMATCH);
        site.web.boot = Optional.of(PLAIN.log().toEntry());
        assertThat(client.send(server.request("/api").build()).awaitSeal().state())
                .isEqualTo(State.SEALED);
        assertThat(server.seen(ScriptedServer.LOGS + site.web.run + "/boot")).hasSize(2);
    }
}
