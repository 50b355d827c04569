package dev.sporf.verifier;

import static dev.sporf.verifier.IssuerVectorWriter.issuer;
import static dev.sporf.verifier.IssuerVectorWriter.payload;
import static dev.sporf.verifier.IssuerVectorWriter.signed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the vectors cannot show: the verdict's facts, and a client that remembers what has passed. */
class IssuersTest extends OnLineFixture {
    private static final String BLOG = "https://blog.example";

    private final P256PrivateKey strict = P256PrivateKey.generate();
    private final P256PrivateKey lax = P256PrivateKey.generate();
    private final P256PrivateKey blog = P256PrivateKey.generate();
    private String origin;

    @BeforeEach
    void certify() {
        origin = "http://" + server.authority();
        certify(site.web, strict, origin, "shop");
        certify(site.clock, strict, origin, "shop");
    }

    @Override
    SporfClient.Builder builder() {
        JsonObject policy = new JsonObject()
                .put("version", 2)
                .put("machines", List.of())
                .put(
                        "issuers",
                        List.of(
                                issuer("strict", strict, origin, "shop").put("timeBaseline", "shop"),
                                issuer("lax", lax, origin, "lax"),
                                issuer("blog", blog, BLOG, "lax").put("timeBaseline", "lax")))
                .put(
                        "baselines",
                        Map.of(
                                "shop", Map.of("application", Site.allowing("shop.jar")),
                                "lax", Map.of("application", Map.of("excludes", List.of("**")))));
        return builder(Policy.parse(policy.toString()));
    }

    @Override
    VerifiedResponse get() throws VerificationException {
        return super.get().awaitSeal();
    }

    @Test
    void aVerdictNamesTheIssuerAndTheLesserRoot() throws Exception {
        assertThat(verdictOf("certified").issuer()).contains("fleet");
        assertThat(verdictOf("certified").toJson()).contains("\"machine\":\"web-3\"", "\"root\":\"tpm\"");
        assertThat(verdictOf("root-above-the-issuers").toJson()).contains("\"root\":\"first-use\"");
        assertThat(verdictOf("root-below-the-issuers").toJson()).contains("\"root\":\"software\"");
        assertThat(verdictOf("listed-wins-over-a-revoked-issuer").issuer()).isEmpty();
    }

    @Test
    void aTimeKeyOfAnotherOriginProvesNoKey() {
        certify(site.clock, blog, BLOG, "lax");
        assertRejected(super::get, Reason.WRONG_ORIGIN);
    }

    @Test
    void aTimeKeyOfAnotherOriginSealsNothing() throws Exception {
        assertThat(get().verdict().issuer()).contains("strict");
        certify(site.clock, blog, BLOG, "lax");
        assertRejected(this::get, Reason.WRONG_ORIGIN);
    }

    @Test
    void aCertificateOfAnotherOriginSealsNothingAndLeavesNoAppraisalBehind() throws Exception {
        assertThat(get().state()).isEqualTo(State.SEALED);
        site.web.application.add(Host.entry("intruder.jar"));
        certify(site.web, blog, BLOG, "lax");
        assertRejected(this::get, Reason.WRONG_ORIGIN);

        certify(site.web, strict, origin, "shop");
        assertRejected(this::get, Reason.MEASUREMENT_NOT_ALLOWED);
    }

    @Test
    void aLogIsAppraisedUnderEachCertificatesOwnBaseline() throws Exception {
        site.web.application.add(Host.entry("plug-in.jar"));
        assertRejected(this::get, Reason.MEASUREMENT_NOT_ALLOWED);
        certify(site.web, lax, origin, "lax");
        assertThat(get().verdict().issuer()).contains("lax");
        certify(site.web, strict, origin, "shop");
        assertRejected(this::get, Reason.MEASUREMENT_NOT_ALLOWED);
    }

    private void certify(Host host, P256PrivateKey issuer, String forOrigin, String baseline) {
        String role = host.equals(site.web) ? "web" : "time";
        host.certificate =
                signed(payload(role + "-3", role, host, baseline).put("origins", List.of(forOrigin)), issuer);
    }

    private static Verdict verdictOf(String vector) throws IOException, VerificationException {
        return Verifier.of(Policy.parse(Vectors.text("issuers/policy.json")))
                .verify(Receipt.read(Vectors.DIRECTORY.resolve("issuers/receipts/" + vector + ".json")))
                .verdict();
    }
}
