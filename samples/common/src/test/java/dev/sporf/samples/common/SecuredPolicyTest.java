package dev.sporf.samples.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.verifier.PublishedPolicy;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Boot's default rules for Spring Security ask every request for a login. */
@Tag("slow")
class SecuredPolicyTest {
    @EnableAutoConfiguration
    static class Secured {}

    @Test
    void aServedPolicyMeetsNoLoginEvenWhereProofsDo(@TempDir Path directory) throws Exception {
        P256PrivateKey key = P256PrivateKey.generate();
        PolicyTerm term = new PolicyTerm(3, Instant.now(), Instant.now().plusSeconds(3600));
        String policy = "{\"version\": 1, \"machines\": [], \"baselines\": {}}";
        byte[] signed =
                PolicyEnvelope.unsigned(term, policy, List.of()).signedBy(key).write();
        Path file = Files.write(directory.resolve("signed.json"), signed);

        try (RunningSample sample = RunningSample.start(
                Secured.class, directory, "--sporf.policy.file=" + file, "--sporf.proofs.access=application")) {
            PublishedPolicy followed = PublishedPolicy.signedBy(key.publicKey().pem())
                    .at(sample.url().resolve("sporf/v1/policy"))
                    .build();

            assertThat(followed.current().sequence()).hasValue(3L);
            assertThat(new Caller(sample).get("sporf/v1/identity").status()).isEqualTo(401);
        }
    }
}
