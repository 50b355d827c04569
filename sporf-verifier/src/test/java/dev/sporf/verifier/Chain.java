package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A gateway that calls "stock", which calls "depot", and one policy for them all. The depot is the weakest. */
final class Chain {
    static final String STOCK = "https://stock.internal";
    static final String DEPOT = "https://depot.internal";
    static final String BASE = "\"@status\": 200\n\"@path\";req: /items/7";

    /** One answer of a back end. Its item is spelt out here, and owes nothing to the product's writer. */
    static final class Call {
        final Site site;
        final byte[] signature;
        final long leaf;
        Hash hash;
        String origin;
        String via;
        String key;
        String more;

        Call(Site site, String origin, String via, String more) {
            this(site, origin, via, more, site.sign(BASE.getBytes(UTF_8)));
        }

        Call(Site site, String origin, String via, String more, byte[] signature) {
            this.site = site;
            this.origin = origin;
            this.via = via;
            this.more = more;
            this.key = site.key(7).id();
            this.signature = signature;
            this.hash = Leaves.response(Sha256.of(BASE.getBytes(UTF_8)), signature);
            this.leaf = site.record(hash);
        }

        void disclose(String base) {
            more += ";base=:" + Bytes.of(base.getBytes(UTF_8)) + ":;sig=:" + Bytes.of(signature) + ":";
        }

        @Override
        public String toString() {
            return "\"" + origin + "\";via=\"" + via + "\";key=\"" + key + "\";leaf=" + leaf + ";hash=:"
                    + Bytes.of(hash.bytes()) + ":" + more;
        }
    }

    final Site gateway;
    final Site stock = new Site();
    final Site depot = new Site();
    final List<JsonObject> rules = new ArrayList<>();
    String depotJar = "shop.jar";

    Chain(Site gateway) {
        this.gateway = gateway;
    }

    Call ofStock() {
        return new Call(stock, STOCK, "stock", "");
    }

    Call ofDepot() {
        return new Call(depot, DEPOT, "depot", ";depth=2");
    }

    void require(String origin, String path, String... sources) {
        rules.add(new JsonObject().put("origin", origin).put("path", path).put("sources", List.of(sources)));
    }

    String policyJson() {
        List<JsonObject> machines = List.of(
                Site.machine("web-1", "web", gateway.web, "shop"),
                Site.machine("stock-1", "web", stock.web, "stock").put("origins", List.of(STOCK)),
                Site.machine("depot-1", "web", depot.web, "depot")
                        .put("origins", List.of(DEPOT))
                        .put("root", "first-use"),
                Site.machine("clock-1", "time", gateway.clock, "clock"),
                Site.machine("clock-2", "time", stock.clock, "clock"),
                Site.machine("clock-3", "time", depot.clock, "clock"));
        JsonObject baselines = new JsonObject()
                .put("shop", release("1.0", "shop.jar").put("ima", Site.allowing("/usr/bin/service")))
                .put("stock", release("2.0", "shop.jar").put("ima", Site.allowing("/usr/bin/service")))
                .put("depot", release("3.0", depotJar))
                .put("clock", new JsonObject());
        return new JsonObject()
                .put("version", 2)
                .put("machines", machines)
                .put("requiredSources", rules)
                .put("baselines", baselines)
                .toString();
    }

    private static JsonObject release(String name, String jar) {
        JsonObject release =
                new JsonObject().put("name", name).put("application", Map.of(jar, List.of("sha256:" + Host.hash(jar))));
        return new JsonObject().put("application", Map.of("digests", Map.of())).put("releases", List.of(release));
    }
}
