package dev.sporf.verifier.internal.publishing;

import static dev.sporf.verifier.internal.publishing.Envelopes.expiring;
import static dev.sporf.verifier.internal.publishing.Envelopes.handover;
import static dev.sporf.verifier.internal.publishing.Envelopes.key;
import static dev.sporf.verifier.internal.publishing.Envelopes.pin;
import static dev.sporf.verifier.internal.publishing.Envelopes.policy;
import static dev.sporf.verifier.internal.publishing.Envelopes.signed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.Envelope.Signature;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Writes the vectors of signed policies. What each offer must come to is stated here, and never computed. */
final class OfferVectorWriter {
    static final Path FILE = TestData.root().resolve("sporf-verifier/src/test/vectors/envelopes/offers.json");

    private static final String ADOPTED = "adopted";
    private static final String UNCHANGED = "unchanged";
    private static final String MALFORMED = "malformed";
    private static final String WRONG = "wrong-publisher";

    private final List<JsonObject> cases = new ArrayList<>();
    private List<JsonObject> offers = new ArrayList<>();

    private OfferVectorWriter() {}

    public static void main(String[] args) throws IOException {
        OfferVectorWriter writer = new OfferVectorWriter();
        writer.signatures();
        writer.shapes();
        writer.sequences();
        writer.handovers();
        writer.staleHandovers();
        Files.createDirectories(FILE.getParent());
        Files.writeString(
                FILE,
                writer.cases.stream().map(JsonObject::toString).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
    }

    private void signatures() {
        Envelope byA = policy(1, "A").envelope();
        Signature good = byA.signatures().get(0);
        byte[] der = good.sig().toArray();
        under("A", "one key").offer(policy(1, "A"), ADOPTED);
        under("A", "another key").offer(policy(1, "B"), WRONG);
        under("A", "no signature").offer(policy(1, ""), WRONG);
        under("AB", "either of two").offer(policy(1, "B"), ADOPTED).offer(policy(2, "A"), ADOPTED);
        under("ABC/2", "two of three").offer(policy(1, "A"), WRONG).offer(policy(1, "CA"), ADOPTED);
        under("AB/2", "a stranger is no second").offer(policy(1, "AC"), WRONG);
        Signature asB = new Signature(key('B').publicKey().id().hex(), good.sig());
        under("AB/2", "one key twice").offer(with(byA, List.of(good, good, asB)), WRONG);
        under("A", "a wrong hint").offer(with(byA, List.of(asB)), ADOPTED);
        Signature junk = new Signature(good.keyid(), Bytes.of(new byte[] {0x30, 0}));
        under("A", "a damaged signature beside a good one").offer(with(byA, List.of(junk, good)), ADOPTED);
        Signature longer = new Signature(good.keyid(), Bytes.of(Arrays.copyOf(der, der.length + 1)));
        under("A", "a byte after the signature").offer(with(byA, List.of(longer)), WRONG);
        under("A", "another payload's signature").offer(with(policy(2, "").envelope(), List.of(good)), WRONG);
        Envelope retyped = signed(new Envelope(Handover.PAYLOAD_TYPE, byA.payload(), List.of()), "A");
        under("A", "another type").offer(retyped.toJson(), MALFORMED);
        under("A", "another type's signature").offer(with(byA, retyped.signatures()), WRONG);
        under("A", "the most signatures")
                .offer(with(byA, nCopies(32, good)), ADOPTED)
                .offer(byA.toJson().put("signatures", nCopies(33, new JsonObject().put("sig", good.sig()))), MALFORMED);
    }

    private void shapes() {
        Envelope odd = payload(text -> text.replace("\"machines\"", "\"schemes\":[\"???>>>???~\"],\"machines\""), "A");
        Base64.Encoder url = Base64.getUrlEncoder().withoutPadding();
        JsonObject bare = new JsonObject()
                .put("sig", url.encodeToString(odd.signatures().get(0).sig().toArray()));
        under("A", "URL-safe base64, no hint, and an unknown member")
                .offer(
                        odd.toJson()
                                .put("payload", url.encodeToString(odd.payload().toArray()))
                                .put("signatures", List.of(bare))
                                .put("note", 1),
                        ADOPTED);
        under("A", "no base64").offer(odd.toJson().put("payload", "a b!"), MALFORMED);
        under("A", "a plain policy")
                .offer(new JsonObject().put("version", 1).put("baselines", new JsonObject()), MALFORMED);
        under("A", "a stranger's payload is not read")
                .offer(payload(text -> "{", "B").toJson(), WRONG);
        List<List<String>> changes = List.of(
                List.of("no JSON", "}}}", "}}"),
                List.of("an unknown field", "\"issued\"", "\"notBefore\":1,\"issued\""),
                List.of("a field twice", "\"issued\"", "\"sequence\":2,\"issued\""),
                List.of("no expiry", "\"expires\":2000,", ""),
                List.of("a fraction", "\"sequence\":1", "\"sequence\":1.5"),
                List.of("a negative sequence", "\"sequence\":1", "\"sequence\":-1"),
                List.of("a policy from the future", "\"version\":1", "\"version\":99"));
        for (List<String> change : changes) {
            Envelope changed = payload(text -> text.replace(change.get(1), change.get(2)), "A");
            under("A", "a payload with " + change.get(0)).offer(changed.toJson(), MALFORMED);
        }
    }

    private void sequences() {
        under("A", "a series")
                .offer(policy(9, "A"), ADOPTED)
                .offer(policy(9, "A"), UNCHANGED)
                .offer(policy(8, "A"), "lower-sequence")
                .offer(expiring(3000, 9, "A"), "reused-sequence")
                .offer(policy(99, "B"), WRONG)
                .offer(policy(10, "A"), ADOPTED)
                .offer(policy(9, "A"), "lower-sequence");
        under("AB", "the same payload under other signatures")
                .offer(policy(1, "A"), ADOPTED)
                .offer(policy(1, "BC"), UNCHANGED);
        under("A", "an expired one supersedes")
                .offer(policy(1, "A"), ADOPTED)
                .offer(expiring(1500, 2, "A"), "policy-expired")
                .offer(policy(1, "A"), "lower-sequence")
                .offer(expiring(1501, 3, "A"), ADOPTED);
    }

    private void handovers() {
        Envelope ab = handover(5, "A", "B", "AB");
        Envelope bc = handover(7, "B", "CD/2", "BCD");
        for (String pin : List.of("A", "B", "DC/2")) {
            under(pin, "a chain, from " + pin).offer(policy(7, "CD", ab, bc), ADOPTED);
        }
        under("A", "a chain with a gap").offer(policy(7, "CD", bc), WRONG);
        under("A", "a chain out of order").offer(policy(7, "CD", bc, ab), WRONG);
        under("A", "the new threshold holds").offer(policy(7, "C", ab, bc), WRONG);
        under("A", "a handover without the old key").offer(policy(5, "B", handover(5, "A", "B", "B")), WRONG);
        under("A", "a handover without the new key").offer(policy(5, "B", handover(5, "A", "B", "A")), WRONG);
        under("AB/2", "a handover below the old threshold").offer(policy(5, "A", handover(5, "AB/2", "A", "A")), WRONG);
        under("A", "the old key after its handover").offer(policy(5, "A", ab), WRONG);
        under("A", "the new key before its handover").offer(policy(4, "B", ab), WRONG);
        under("A", "handovers whose sequences do not rise")
                .offer(policy(7, "C", ab, handover(5, "B", "C", "BC")), MALFORMED);
        under("A", "there and back").offer(policy(7, "A", ab, handover(6, "B", "A", "AB")), ADOPTED);
        under("A", "a policy in a handover's place")
                .offer(policy(1, "A", policy(1, "A").envelope()), MALFORMED);
        under("C", "consent to join is no order to hand over")
                .offer(policy(9, "B", handover(5, "A", "BC", "AC")), WRONG);
        List<JsonObject> many = nCopies(33, ab.toJson());
        under("A", "the most handovers")
                .offer(policy(5, "B").toJson().put("handovers", many.subList(0, 32)), ADOPTED)
                .offer(policy(5, "B").toJson().put("handovers", many), MALFORMED);
    }

    private void staleHandovers() {
        Envelope ab = handover(5, "A", "B", "AB");
        Envelope bc = handover(7, "B", "C", "BC");
        under("A", "old keys never return")
                .offer(policy(4, "A"), ADOPTED)
                .offer(policy(5, "B", ab), ADOPTED)
                .offer(policy(4, "A"), "lower-sequence")
                .offer(policy(6, "A"), WRONG)
                .offer(policy(6, "D", handover(6, "A", "D", "AD")), WRONG)
                .offer(policy(7, "C", ab, bc), ADOPTED)
                .offer(policy(8, "B", ab), WRONG)
                .offer(policy(8, "C", ab, bc), ADOPTED);
        Envelope dropsB = handover(5, "AB", "A", "A");
        under("AB", "a handover that was left off, and then comes")
                .offer(policy(5, "A"), ADOPTED)
                .offer(policy(5, "A", dropsB), ADOPTED)
                .offer(policy(5, "A"), UNCHANGED)
                .offer(policy(6, "B"), WRONG);
    }

    private OfferVectorWriter under(String pin, String name) {
        offers = new ArrayList<>();
        cases.add(new JsonObject()
                .put("name", name)
                .put("pin", pin(pin).toJson())
                .put("now", 1500)
                .put("offers", offers));
        return this;
    }

    private OfferVectorWriter offer(PolicyEnvelope envelope, String outcome) {
        return offer(envelope.toJson(), outcome);
    }

    private OfferVectorWriter offer(JsonObject envelope, String outcome) {
        offers.add(new JsonObject().put("outcome", outcome).put("envelope", envelope));
        return this;
    }

    private static JsonObject with(Envelope envelope, List<Signature> signatures) {
        return new Envelope(envelope.payloadType(), envelope.payload(), signatures).toJson();
    }

    private static Envelope payload(UnaryOperator<String> change, String signers) {
        String text = new String(policy(1, "").envelope().payload().toArray(), UTF_8);
        return signed(Envelope.of(PolicyTerm.PAYLOAD_TYPE, change.apply(text).getBytes(UTF_8)), signers);
    }
}
