package dev.sporf.verifier;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.publishing.Envelopes;
import dev.sporf.verifier.internal.publishing.Publishers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Writes the vectors for receipts that hold a signed policy, with fresh machines, to the file that it is given. */
final class PublishedVectorWriter {
    private static final String SEALED = "sealed";
    private static final String WRONG_PUBLISHER = "wrong-publisher";
    private static final String EXPIRED = "policy-expired";
    private static final long DAY = 86_400;

    private final ReceiptBuilder honest = new ReceiptBuilder();
    private final String policy = honest.site.policyJson();
    private final JsonObject receipts = new JsonObject();
    private final JsonObject cases = new JsonObject();

    public static void main(String[] args) throws IOException {
        PublishedVectorWriter writer = new PublishedVectorWriter();
        writer.receipts.put("honest", writer.honest.build());
        writer.publishers();
        writer.expiry();
        writer.newest();
        writer.handovers();
        JsonObject all = new JsonObject()
                .put("now", Site.NOW.getEpochSecond() + 3650 * DAY)
                .put("receipts", writer.receipts)
                .put("cases", writer.cases);
        Files.writeString(Path.of(args[0]), all + "\n");
    }

    private void publishers() {
        add("years-later", SEALED, "A", own("A"));
        add("another-publisher", WRONG_PUBLISHER, "B", own("A"));
        add("threshold-met", SEALED, "ABC/2", own("AC"));
        add("threshold-missed", WRONG_PUBLISHER, "ABC/2", own("A"));
        add("own-policy-refuses", "unknown-machine", "A", sign(Envelopes.POLICY, 5, DAY, "A"))
                .put("newest", sign(policy, 9, DAY, "A"));
        add("not-an-envelope", "malformed", "A", new JsonObject());
        add("not-a-policy", "malformed", "A", sign("{}", 5, DAY, "A"));
        add("no-policy", WRONG_PUBLISHER, "A", null);
        add("no-policy-but-the-newest", SEALED, "A", null).put("newest", own("A"));
        add("no-policy-and-the-newest-had-expired", EXPIRED, "A", null).put("newest", sign(policy, 5, 0, "A"));
    }

    private void expiry() {
        add("last-second", SEALED, "A", sign(policy, 5, 1, "A"));
        add("expired-at-the-response", EXPIRED, "A", sign(policy, 5, 0, "A"));

        ReceiptBuilder late = new ReceiptBuilder();
        late.beforeSeal = () -> late.site.time = Site.NOW.plusSeconds(100);
        receipts.put("late-seal", late.build());
        add("sealed-within-the-maximum-age", SEALED, "A", sign(late.site.policyJson(), 5, 71, "A"))
                .put("receipt", "late-seal");
        add("backdated", EXPIRED, "A", sign(late.site.policyJson(), 5, 70, "A")).put("receipt", "late-seal");

        ReceiptBuilder unsealed = new ReceiptBuilder();
        unsealed.sealed = false;
        receipts.put("no-seal", unsealed.build());
        add("provisional-expired", EXPIRED, "A", sign(unsealed.site.policyJson(), 5, 0, "A"))
                .put("receipt", "no-seal");

        String statics = Vectors.text("static/policy.json");
        receipts.put("static", Vectors.text("static/receipts/file.json").strip());
        add("static-last-second", SEALED, "A", sign(statics, 5, 1, "A")).put("receipt", "static");
        add("static-expired", EXPIRED, "A", sign(statics, 5, 0, "A")).put("receipt", "static");
    }

    private void newest() {
        Hash web = Sha256.of(honest.site.web.key.publicKey().toArray());
        Hash clock = Sha256.of(honest.site.clock.key.publicKey().toArray());
        add("dropped-is-not-revoked", SEALED, "A", own("A")).put("newest", sign(Envelopes.POLICY, 9, DAY, "A"));
        add("machine-revoked-since", "revoked", "A", own("A")).put("newest", sign(revoking(web), 9, 4000 * DAY, "A"));
        add("revoked-by-an-expired-one", "revoked", "A", own("A")).put("newest", sign(revoking(clock), 9, DAY, "A"));
        String revokingA = revoking(Envelopes.key('A').publicKey().id());
        add("publisher-revoked-since", WRONG_PUBLISHER, "AB", own("A")).put("newest", sign(revokingA, 9, DAY, "B"));
        add("another-publisher-signed-too", SEALED, "AB", own("AB")).put("newest", sign(revokingA, 9, DAY, "B"));
    }

    private void handovers() {
        Envelope atFive = Envelopes.handover(5, "A", "B", "AB");
        Envelope atSix = Envelopes.handover(6, "A", "B", "AB");
        add("through-a-handover", SEALED, "A", own("B", atFive));
        add("new-key-pinned", SEALED, "B", own("B", atFive));
        add("handover-by-the-new-key-alone", WRONG_PUBLISHER, "A", own("B", Envelopes.handover(5, "A", "B", "B")));
        add("old-key-before-its-handover", SEALED, "A", own("A")).put("newest", sign(policy, 9, DAY, "B", atSix));
        add("old-key-after-its-handover", WRONG_PUBLISHER, "A", own("A"))
                .put("newest", sign(policy, 9, DAY, "B", atFive));
    }

    private JsonObject add(String name, String expected, String pin, JsonObject own) {
        Publishers publishers = Envelopes.pin(pin);
        JsonObject vector = new JsonObject()
                .put("expected", expected)
                .put("receipt", "honest")
                .put(
                        "publishers",
                        publishers.keys().stream().map(P256PublicKey::pem).toList())
                .put("threshold", publishers.threshold())
                .putIfPresent("policy", own);
        cases.put(name, vector);
        return vector;
    }

    private JsonObject own(String signers, Envelope... handovers) {
        return sign(policy, 5, DAY, signers, handovers);
    }

    private static JsonObject sign(
            String policy, long sequence, long secondsLeft, String signers, Envelope... handovers) {
        return new Publishing(Site.NOW.minusSeconds(DAY))
                .sign(policy, sequence, Duration.ofSeconds(DAY + secondsLeft), signers, handovers)
                .toJson();
    }

    private static String revoking(Hash key) {
        return "{\"version\":2,\"machines\":[],\"revoked\":[{\"key\":\"" + key.hex() + "\"}],\"baselines\":{}}";
    }
}
