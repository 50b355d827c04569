package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both verifiers report the weakest root that a response rests on. */
class TrustRootTest {
    private final ReceiptBuilder receipt = new ReceiptBuilder();
    private final Site site = receipt.site;

    @ParameterizedTest
    @CsvSource({
        "confidential-vm, confidential-vm, confidential-vm",
        "confidential-vm, tpm,             tpm",
        "tpm,             confidential-vm, tpm",
        "confidential-vm, software,        software",
    })
    void ofTheWebServerAndItsTime(String web, String time, String weakest) {
        assertThat(SporfJs.assertAgrees(receipt.build(), listing(2, web, time).toString()))
                .contains("\"sealed\"", "\"root\":\"" + weakest + "\"");
    }

    @ParameterizedTest
    @CsvSource({
        "confidential-vm, confidential-vm, confidential-vm",
        "confidential-vm, tpm,             tpm",
        "tpm,             confidential-vm, tpm",
    })
    void ofACertificateAndItsIssuer(String certified, String cap, String weakest) {
        P256PrivateKey key = P256PrivateKey.generate();
        JsonObject payload = IssuerVectorWriter.payload("web-3", "web", site.web, "any");
        site.web.certificate = IssuerVectorWriter.signed(payload.put("root", certified), key);
        JsonObject issuer = IssuerVectorWriter.issuer("fleet", key, "https://shop.example", "any");
        JsonObject policy = policy(2, machine("time", site.clock, "confidential-vm"))
                .put("issuers", List.of(issuer.put("root", cap)));

        assertThat(SporfJs.assertAgrees(receipt.build(), policy.toString()))
                .contains("\"sealed\"", "\"root\":\"" + weakest + "\"");
    }

    @Test
    void aConfidentialVmNeedsVersion2() {
        String policy = listing(1, "confidential-vm", "tpm").toString();

        assertThatThrownBy(() -> Policy.parse(policy)).hasMessageContaining("this root needs \"version\": 2");
        assertThat(SporfJs.assertAgrees(receipt.build(), policy)).contains("PolicyError");
    }

    private JsonObject listing(int version, String web, String time) {
        return policy(version, machine("web", site.web, web), machine("time", site.clock, time));
    }

    private static JsonObject machine(String role, Host host, String root) {
        return Site.machine(role, role, host, "any").put("root", root);
    }

    private static JsonObject policy(int version, JsonObject... machines) {
        return new JsonObject()
                .put("version", version)
                .put("machines", List.of(machines))
                .put("baselines", Map.of("any", Map.of()));
    }
}
