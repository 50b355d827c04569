package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.merkle.Merkle;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Writes the vectors for streams. Their bases and lines are spelt out here, and owe nothing to the product's. */
final class StreamVectorWriter {
    private static final long NOW = Site.NOW.getEpochSecond();
    private static final Bytes ID = Bytes.of(Host.hash("a stream").bytes());
    private static final JsonObject ONE = event("message", "one", "");
    private static final JsonObject TWO = event("message", "two", "");

    private final Site first = new Site();
    private final Host other = new Host();
    private final JsonObject expected = new JsonObject();
    private final Path out;

    private StreamVectorWriter(Path out) {
        this.out = out;
    }

    /** Takes the folder to write to. */
    public static void main(String[] args) throws IOException {
        new StreamVectorWriter(Path.of(args[0])).write();
    }

    private void write() throws IOException {
        Files.createDirectories(out.resolve("cases"));
        writeWhole();
        writeHeads();
        writeOrder();
        writeBlocks();
        writeKeysAndTimes();
        first.machines.add(Site.machine("web-2", "web", other, "shop"));
        Files.writeString(out.resolve("policy.json"), first.policyJson() + "\n");
        Files.write(out.resolve("expected.json"), Json.writeIndented(expected));
    }

    private void writeWhole() throws IOException {
        open().one().two().end().save("ended", "ended", ONE, TWO);
        open().end().save("no-events", "ended");
        open().one().two().save("cut", "cut", ONE, TWO);
        open().one().two().edit(text -> text.stripTrailing() + "\n").save("cut-in-a-block", "cut", ONE);
        open().one().end().raw("data:late\n\n").save("bytes-after-the-end", "ended", ONE);
        open().one().edit(text -> text.replace(", sig", ", later=1, sig")).end().save("unknown-member", "ended", ONE);
        open().block(":\n")
                .block("event:price\nid: 7\ndata: caf\u00e9\ndata\ndata:  two\n:sporf: seq=9\n")
                .block("id:8\nretry:100\n")
                .block("data:\n")
                .end()
                .save("fields", "ended", event("price", "caf\u00e9\n\n two", "7"), event("message", "", "8"));
        open().block("data:one\rdata:two\r\n")
                .end()
                .save("carriage-returns", "ended", event("message", "one\ntwo", ""));
        open().block("id:7\nid:8\0\ndata:one\n").end().save("id-with-nul", "ended", event("message", "one", "7"));
        open().one().edit(text -> text.stripTrailing() + ", end=?0\n\n").end().save("end-false", "ended", ONE);
        Case split = open().one();
        String whole = split.chunks.remove(0).text();
        split.raw(whole.substring(0, 20))
                .raw(whole.substring(20, whole.length() - 1))
                .raw("\n");
        split.end().save("split-chunks", "ended", ONE);
    }

    private void writeHeads() throws IOException {
        Case resumed = open(head ->
                head.field("sporf-stream", "id=:" + ID + ":, next=17, lost").requestField("last-event-id", "old"));
        resumed.seq = 17;
        resumed.lost = true;
        resumed.block("id:17\ndata:one\n").end().save("resumed-with-loss", "ended", event("message", "one", "17"));
        open(head -> head.parameters = head.parameters.replace("sporf-stream-1", "sporf-1"))
                .one()
                .save("head-with-a-responses-tag", "unsigned");
        open(head -> head.covered.remove("\"sporf-stream\"")).one().save("stream-field-not-covered", "not-covered");
        open(head -> head.covered.remove("\"sporf-nonce\";req")).one().save("nonce-not-covered", "not-covered");
        open(head -> head.requestFields.put("last-event-id", "7"))
                .one()
                .save("last-event-id-not-covered", "not-covered");
        open(head -> head.field("sporf-stream", "id=:AAAA:, next=0")).one().save("short-id", "malformed");
        Case skipping = open();
        skipping.head.responseFields.put("sporf-stream", "id=:" + ID + ":, next=1");
        skipping.one().drop().two().save("next-changed", "bad-signature");
        Case scheme = open();
        KeyLeaf key = scheme.site.key(7);
        Site prover = newSite();
        prover.enter(new KeyLeaf(key.id(), "another", key.publicKey(), key.notAfter()));
        scheme.keyProofs.put(key.id(), prover.keyProof().toJson());
        scheme.save("head-key-of-another-scheme", "scheme-not-allowed");
        Case forBob = open(head -> head.field("sporf-subject", "bob"));
        forBob.subject = "alice";
        forBob.one().save("another-subject", "wrong-subject");
    }

    private void writeOrder() throws IOException {
        open().one().two().drop().block("data:three\n").save("dropped", "out-of-order", ONE);
        open().one().two().drop().end().save("last-dropped", "out-of-order", ONE);
        Case reordered = open().one().two();
        reordered.chunks.add(reordered.chunks.remove(0));
        reordered.save("reordered", "out-of-order");
        Case replayed = open().one();
        replayed.raw(replayed.chunks.get(0).text()).save("replayed", "out-of-order", ONE);
        open().one().drop().two().edit(text -> text.replace("seq=1", "seq=0")).save("renumbered", "bad-signature");
    }

    private void writeBlocks() throws IOException {
        open().one().two().edit(text -> text.replace("data:two", "data:too")).save("changed", "bad-signature", ONE);
        open().one()
                .edit(text -> text.replace("created=" + NOW, "created=" + (NOW + 1)))
                .save("redated", "bad-signature");
        open().one().raw("data:forged\n\n").save("unsigned-block", "malformed", ONE);
        open().one().edit(text -> text.replace("leaf=", "leaf=-")).save("negative-number", "malformed");
        open().one().edit(text -> text.replace("sporf: ", "spoof: ")).save("line-of-another-name", "malformed");
        open().one().edit(text -> text.replace("seq=0", "seq=\"0\"")).save("number-as-text", "malformed");
        Case misnamed = open().one();
        misnamed.keyProofs.put("../" + misnamed.keyId, misnamed.site.keyProof().toJson());
        misnamed.edit(text -> text.replace("keyid=\"", "keyid=\"../")).save("keyid-of-another-form", "malformed");
        open().one().end().edit(text -> "data:forged\n" + text).save("end-with-data", "malformed", ONE);
        open().one()
                .block("")
                .edit(text -> text.stripTrailing() + ", end\n\n")
                .save("block-as-end", "bad-signature", ONE);
        Case foreign = open().one();
        foreign.id = Bytes.of(Host.hash("another stream").bytes());
        foreign.two().save("of-another-stream", "bad-signature", ONE);
        Case foreignEnd = open().one();
        foreignEnd.headBase = Host.hash("another head");
        foreignEnd.end().save("end-of-another-connection", "bad-signature", ONE);
        Case unrecorded = open().one();
        unrecorded.leafType = 2;
        unrecorded.two().save("event-not-in-the-tree", "not-included", ONE);
        Case unrecordedEnd = open().one();
        unrecordedEnd.leafType = 2;
        unrecordedEnd.end().save("end-not-in-the-tree", "not-included", ONE);
    }

    private void writeKeysAndTimes() throws IOException {
        Case later = open().one().after(25).block(":\n").after(25);
        later.useKey(later.site.key(8)).two().end().save("long-with-a-new-key", "ended", ONE, TWO);
        Case held = open().after(20).useKey(8).one().after(25);
        held.created -= 31;
        held.useKey(9).two().save("held-back", "stale", ONE);
        Case expired = open().one().after(20);
        KeyLeaf key = expired.site.key(8);
        expired.useKey(new KeyLeaf(key.id(), key.alg(), key.publicKey(), NOW + 19))
                .two()
                .save("key-expired", "stale", ONE);
        Case scheme = open().one();
        scheme.useKey(new KeyLeaf(key.id(), "another", key.publicKey(), NOW + 90))
                .two()
                .save("key-of-another-scheme", "scheme-not-allowed", ONE);
        Case unlisted = open().one();
        unlisted.keyId = unlisted.site.key(8).id();
        unlisted.keyProofs.put(unlisted.keyId, unlisted.site.keyProof().toJson());
        unlisted.two().save("key-not-in-the-tree", "not-included", ONE);
        open().one().useKeyOf(web -> web.key = other.key).two().save("key-of-another-machine", "wrong-run", ONE);
        open().one().useKeyOf(web -> web.run = RunId.random()).two().save("key-of-another-run", "wrong-run", ONE);
        open().one().useKeyOf(web -> web.resetCount++).two().save("key-of-another-boot", "wrong-run", ONE);
    }

    private static JsonObject event(String name, String data, String id) {
        return new JsonObject().put("name", name).put("data", data).put("id", id);
    }

    private Case open() {
        return open(head -> {});
    }

    private Case open(Consumer<Draft> change) {
        return new Case(change);
    }

    private Site newSite() {
        Site site = new Site();
        site.web.key = first.web.key;
        site.web.run = first.web.run;
        site.clock.key = first.clock.key;
        site.clock.run = first.clock.run;
        return site;
    }

    private record Chunk(long arrival, String text) {}

    private final class Case {
        final Site site = newSite();
        final List<Chunk> chunks = new ArrayList<>();
        final List<Long> leaves = new ArrayList<>();
        final JsonObject keyProofs = new JsonObject();
        final JsonObject logs = new JsonObject();
        final Draft head;
        Site signer = site;
        Hash headBase;
        Bytes id = ID;
        String keyId;
        String subject;
        int leafType = 7;
        long seq;
        long created = NOW;
        long arrival = NOW;
        boolean lost;

        Case(Consumer<Draft> change) {
            useKey(7);
            head = new Draft(keyId, "GET", "shop.example", "/api/prices", "?")
                    .field("content-type", "text/event-stream")
                    .field("sporf-stream", "id=:" + ID + ":, next=0")
                    .requestField("sporf-nonce", "0123456789abcdef");
            head.parameters = head.parameters.replace("sporf-1", "sporf-stream-1");
            change.accept(head);
            leaves.add(head.signAt(site));
            StringBuilder base = new StringBuilder();
            head.covered.forEach((component, value) -> base.append(component + ": " + value + "\n"));
            base.append("\"@signature-params\": "
                    + head.responseFields.get("signature-input").substring("sporf=".length()));
            headBase = Sha256.of(base.toString().getBytes(ISO_8859_1));
        }

        Case useKey(int number) {
            return useKey(signer.key(number));
        }

        Case useKey(KeyLeaf key) {
            signer.enter(key);
            keyId = key.id();
            KeyProof proof = signer.keyProof();
            keyProofs.put(keyId, proof.toJson());
            logs.put(signer.web.run.hex(), signer.web.logs()).put(signer.clock.run.hex(), signer.clock.logs());
            return this;
        }

        Case useKeyOf(Consumer<Host> change) {
            signer = newSite();
            change.accept(signer.web);
            return useKey(8);
        }

        Case after(long seconds) {
            created += seconds;
            arrival += seconds;
            site.time = site.time.plusSeconds(seconds);
            return this;
        }

        Case one() {
            return block("data:one\n");
        }

        Case two() {
            return block("data:two\n");
        }

        Case block(String content) {
            Encoder base = new Encoder()
                    .str("sporf-event-1")
                    .raw(id.toArray())
                    .u64(seq)
                    .u64(created);
            return raw(content + line(base.hash(Sha256.of(content.getBytes(UTF_8)))) + "\n\n");
        }

        Case end() {
            return raw(line(new Encoder()
                            .str("sporf-end-1")
                            .hash(headBase)
                            .u64(seq)
                            .u64(created)) + ", end\n\n");
        }

        Case raw(String text) {
            chunks.add(new Chunk(arrival, text));
            return this;
        }

        Case drop() {
            chunks.remove(chunks.size() - 1);
            return this;
        }

        Case edit(UnaryOperator<String> change) {
            return raw(change.apply(chunks.remove(chunks.size() - 1).text()));
        }

        void save(String name, String outcome, JsonObject... events) throws IOException {
            JsonObject request = new JsonObject().put("method", "GET").put("url", "https://shop.example/api/prices");
            JsonObject json = new JsonObject()
                    .put("version", 1)
                    .put("request", request.put("headers", head.requestFields).putIfPresent("subject", subject))
                    .put(
                            "response",
                            new JsonObject()
                                    .put("status", 200)
                                    .put("headers", head.responseFields)
                                    .put("body", ""))
                    .put("arrivedAt", NOW * 1000)
                    .put(
                            "chunks",
                            chunks.stream()
                                    .map(chunk -> new JsonObject()
                                            .put("arrivedAt", chunk.arrival() * 1000)
                                            .put("text", chunk.text()))
                                    .toList())
                    .put("keyProofs", keyProofs)
                    .put("seal", site.seal(leaves).toJson())
                    .put("measurements", logs);
            Files.write(out.resolve("cases/" + name + ".json"), Json.writeIndented(json));
            expected.put(
                    name,
                    new JsonObject()
                            .put("events", List.of(events))
                            .put("lost", lost)
                            .put("outcome", outcome));
        }

        private String line(Encoder base) {
            byte[] signature = signer.sign(base.toArray());
            Encoder data =
                    new Encoder().u8(leafType).hash(Sha256.of(base.toArray())).raw(signature);
            long leaf = site.record(Merkle.leafHash(data.toArray()));
            leaves.add(leaf);
            return "sporf: seq=" + seq++ + ", created=" + created + ", keyid=\"" + keyId + "\", leaf=" + leaf
                    + ", sig=:" + Bytes.of(signature) + ":";
        }
    }
}
