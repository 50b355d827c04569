package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds a sealed receipt. A test changes one thing, at the stage where it would happen. */
final class ReceiptBuilder {
    final Site site = new Site();
    final Draft draft = new Draft(site.key(7).id(), "GET", "shop.example", "/api/balance", "?account=7")
            .body("1250")
            .field("content-type", "text/plain")
            .requestField("sporf-nonce", "0123456789abcdef");
    KeyLeaf key = site.key(7);
    String url = "https://shop.example/api/balance?account=7";
    String subject;
    Runnable afterSigning = () -> {};
    Runnable beforeSeal = () -> {};
    UnaryOperator<KeyProof> onKeyProof = UnaryOperator.identity();
    UnaryOperator<Seal> onSeal = UnaryOperator.identity();
    Consumer<JsonObject> onReceipt = json -> {};
    boolean sealed = true;

    String build() {
        site.record(Host.hash("an earlier response"));
        site.enter(key);
        KeyProof proof = onKeyProof.apply(site.keyProof());
        JsonObject logs = new JsonObject();
        addLogs(logs);
        long leaf = draft.signAt(site);
        afterSigning.run();
        beforeSeal.run();
        addLogs(logs);
        JsonObject request =
                new JsonObject().put("method", draft.method).put("url", url).put("headers", draft.requestFields);
        JsonObject response = new JsonObject().put("status", draft.status).put("headers", draft.responseFields);
        JsonObject receipt = new JsonObject()
                .put("version", 1)
                .put("request", request.putIfPresent("subject", subject))
                .put("response", response.put("body", Bytes.of(draft.body)))
                .put("keyProof", proof.toJson())
                .putIfPresent(
                        "seal", sealed ? onSeal.apply(site.seal(List.of(leaf))).toJson() : null)
                .put("measurements", logs);
        onReceipt.accept(receipt);
        return receipt.toString();
    }

    /** Changes a response's field on the way. */
    void rewrite(String field, UnaryOperator<String> change) {
        afterSigning = () -> draft.responseFields.compute(field, (name, value) -> change.apply(value));
    }

    /** Supplies these bytes as the web server's IMA log. */
    void supplyIma(byte[] log) {
        onReceipt = json -> json.put(
                "measurements",
                Map.of(site.web.run, site.web.logs().put("ima", Bytes.of(log)), site.clock.run, site.clock.logs()));
    }

    /** Whatever a test shows of the Java verifier with this, it shows of sporf.js too. */
    VerifiedResponse verify() throws VerificationException {
        String receipt = build();
        if (SporfJs.isAvailable()) {
            SporfJs.assertAgrees(receipt, site.policyJson());
        }
        return Verifier.of(site.policy()).verify(Receipt.parse(receipt), State.PROVISIONAL);
    }

    void assertSealed() throws VerificationException {
        assertThat(verify().state()).isEqualTo(State.SEALED);
    }

    void assertRejected(Reason reason, String... details) {
        assertThatThrownBy(this::verify).isInstanceOfSatisfying(RejectedException.class, e -> {
            assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason);
            Stream.of(details).forEach(detail -> assertThat(e).hasMessageContaining(detail));
        });
    }

    private void addLogs(JsonObject logs) {
        logs.put(site.web.run.hex(), site.web.logs()).put(site.clock.run.hex(), site.clock.logs());
    }
}
