package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Writes {@code vectors/sources}. */
final class SourceVectorWriter {
    private static final String SHOP = "https://shop.example";
    private static final String MISSING = "source-missing";

    final Chain chain = new Chain(new Site());
    private final JsonObject expected = new JsonObject();
    private final JsonObject receipts = new JsonObject();

    /** The gateway's answer, made from the stock's and the depot's. */
    final class Case {
        Chain.Call stock = chain.ofStock();
        Chain.Call depot = chain.ofDepot();
        String path = "/orders/7";
        boolean listsDepot = true;
        boolean listsAny = true;
        boolean covered = true;
        boolean sealsDepot = true;
        UnaryOperator<String> onField = UnaryOperator.identity();
        Runnable beforeDepotSeal = () -> {};
        Consumer<List<JsonObject>> onProofs = proofs -> {};

        String build() {
            List<Chain.Call> calls = listsDepot ? List.of(stock, depot) : List.of(stock);
            Draft draft = new Draft(chain.gateway.key(7).id(), "GET", "shop.example", path, "?").body("1250");
            String field = onField.apply(calls.stream().map(Object::toString).collect(joining(" ", "list=(", ")")));
            if (!covered) {
                draft.responseFields.put("sporf-sources", field);
            } else if (listsAny) {
                draft.field("sporf-sources", field);
            }
            long leaf = draft.signAt(chain.gateway);
            JsonObject logs = new JsonObject().put(chain.gateway.web.run.hex(), chain.gateway.web.logs());
            List<JsonObject> proofs = new ArrayList<>();
            if (listsAny) {
                calls.forEach(call -> proofs.add(proofsOf(call, logs)));
            }
            onProofs.accept(proofs);
            JsonObject request = new JsonObject().put("method", "GET").put("url", SHOP + path);
            JsonObject response = new JsonObject().put("status", 200).put("headers", draft.responseFields);
            return new JsonObject()
                    .put("version", 1)
                    .put("request", request.put("headers", Map.of()))
                    .put("response", response.put("body", Bytes.of(draft.body)))
                    .put("keyProof", chain.gateway.keyProof().toJson())
                    .put("seal", chain.gateway.seal(List.of(leaf)).toJson())
                    .put("sources", proofs)
                    .put("measurements", logs)
                    .toString();
        }

        private JsonObject proofsOf(Chain.Call call, JsonObject logs) {
            JsonObject proofs =
                    new JsonObject().put("keyProof", call.site.keyProof().toJson());
            logs.put(call.site.web.run.hex(), call.site.web.logs());
            if (call.equals(depot)) {
                beforeDepotSeal.run();
            }
            logs.put(call.site.web.run.hex(), call.site.web.logs());
            return call.equals(depot) && !sealsDepot
                    ? proofs
                    : proofs.put("seal", call.site.seal(List.of(call.leaf)).toJson());
        }
    }

    SourceVectorWriter() {
        List.of(chain.gateway, chain.stock, chain.depot).forEach(site -> site.enter(site.key(7)));
        chain.require(SHOP, "/orders/**", Chain.STOCK, Chain.DEPOT);
    }

    /** Takes the folder to write to. */
    public static void main(String[] args) throws IOException {
        Path out = Path.of(args[0]);
        Files.createDirectories(out.resolve("receipts"));
        SourceVectorWriter writer = new SourceVectorWriter();
        writer.lists();
        writer.rules();
        writer.proofs();
        writer.machines();
        for (var receipt : Json.parse(writer.receipts.toString()).fields().entrySet()) {
            Files.writeString(
                    out.resolve("receipts/" + receipt.getKey() + ".json"),
                    receipt.getValue().text() + "\n");
        }
        Files.writeString(out.resolve("policy.json"), writer.chain.policyJson() + "\n");
        Files.writeString(out.resolve("expected.json"), new String(Json.writeIndented(writer.expected), UTF_8) + "\n");
    }

    private void lists() {
        add("nested", "sealed", one -> {});
        add("disclosed", "sealed", one -> one.depot.disclose(Chain.BASE));
        add("disclosed-falsely", "malformed", one -> one.depot.disclose(Chain.BASE + "0"));
        add("disclosed-and-unsigned", "bad-signature", one -> {
            one.depot = new Chain.Call(chain.depot, Chain.DEPOT, "depot", ";depth=2", one.stock.signature);
            one.depot.disclose(Chain.BASE);
        });
        add("uncovered", "not-covered", one -> one.covered = false);
        add("overflow", MISSING, one -> one.onField = field -> field + ", overflow");
        add("depth-skipped", "malformed", one -> one.depot.more = ";depth=3");
        add("reported", "source-rejected", one -> one.depot.more += ";failed=rejected;reason=digest-mismatch");
        add("failed", "unavailable", one -> one.depot.more += ";failed=unavailable");
    }

    private void rules() {
        add("required-and-absent", MISSING, one -> one.listsAny = false);
        add("one-of-two-required", MISSING, one -> one.listsDepot = false);
        add("required-under-another-spelling", MISSING, one -> {
            one.listsAny = false;
            one.path = "//%4frders;v=1/7";
        });
        add("not-required", "sealed", one -> {
            one.listsAny = false;
            one.path = "/news";
        });
    }

    private void proofs() {
        add("source-not-sealed", "provisional", one -> one.sealsDepot = false);
        add("proofs-left-out", "malformed", one -> one.onProofs = all -> all.remove(1));
        add("proofs-of-the-other", "wrong-origin", one -> one.onProofs = all -> all.set(1, all.get(0)));
        add("wrong-leaf", "not-included", one -> one.depot.hash = Host.hash("another answer"));
        add(
                "wrong-key",
                "not-included",
                one -> one.depot.key = chain.depot.key(8).id());
        add("wrong-origin", "wrong-origin", one -> {
            one.depot.origin = "https://bank.internal";
            one.sealsDepot = false;
        });
        KeyLeaf usual = chain.depot.key(9);
        chain.depot.enter(new KeyLeaf(usual.id(), "other", usual.publicKey(), usual.notAfter()));
        add("other-scheme", "scheme-not-allowed", one -> one.depot.key = usual.id());
    }

    private void machines() {
        Site depot = chain.depot;
        RunId run = depot.web.run;
        add("another-run", "wrong-run", one -> one.beforeDepotSeal = () -> depot.web.run = RunId.random());
        depot.web.run = run;
        add("another-boot", "wrong-run", one -> one.beforeDepotSeal = () -> depot.web.resetCount++);
        add("stale-seal", "stale", one -> one.beforeDepotSeal = () -> depot.time = Site.NOW.minusSeconds(31));
        add("stale-key", "stale", one -> one.beforeDepotSeal = () -> depot.time = Site.NOW);
        add(
                "unknown-code-before-the-seal",
                "measurement-not-allowed",
                one -> one.beforeDepotSeal = () -> depot.web.application.add(Host.entry("unknown.jar")));
        add("unknown-code", "measurement-not-allowed", one -> {});
        add("unknown-code-behind-reports", "measurement-not-allowed", one -> {
            one.stock.more += ";failed=rejected";
            one.depot.more += ";failed=rejected";
        });
    }

    private void add(String name, String outcome, Consumer<Case> change) {
        Case one = new Case();
        change.accept(one);
        receipts.put(name, one.build());
        expected.put(name, outcome);
    }
}
