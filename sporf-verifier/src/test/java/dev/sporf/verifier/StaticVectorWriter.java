package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes the vectors for static files, with fresh keys, into the directory that it is given. */
final class StaticVectorWriter {
    private static final String SEALED = "sealed";
    private static final String MALFORMED = "malformed";
    private static final String NOT_INCLUDED = "not-included";
    private static final String ORIGIN = "https://shop.example";

    private final Path out;
    private final Site site = new Site();
    private final JsonObject expected = new JsonObject();

    private StaticVectorWriter(Path out) {
        this.out = out;
        site.webMachine.put("origins", List.of(ORIGIN));
    }

    public static void main(String[] args) throws IOException {
        Path out = Path.of(args[0]);
        Files.createDirectories(out.resolve("receipts"));
        StaticVectorWriter writer = new StaticVectorWriter(out);
        writer.exchanges();
        writer.paths();
        writer.trees();
        writer.files();
        writer.unknownProgram();
        Files.writeString(out.resolve("policy.json"), writer.site.policyJson() + "\n");
        Files.writeString(out.resolve("expected.json"), new String(Json.writeIndented(writer.expected), UTF_8) + "\n");
    }

    private void exchanges() throws IOException {
        write("file", SEALED, file -> {});
        write("any-query", SEALED, file -> file.url += "?v=2");
        write("post", "unsigned", file -> file.method = "POST");
        write("head", "unsigned", file -> file.method = "HEAD");
        write("status-404", "unsigned", file -> file.status = 404);
        write("subject-expected", "wrong-subject", file -> file.subject = "ada");
        write("other-origin", "wrong-origin", file -> file.url = "https://bank.example/app.js");
    }

    // Each ambiguous path is in its tree, so that only its spelling refuses it.
    private void paths() throws IOException {
        write("directory", SEALED, file -> file.at("/docs/", "/docs/"));
        write("path-encoded", SEALED, file -> file.at("/%61%20b+%c3%A9.js", "/a b+\u00e9.js"));
        write("path-longest", SEALED, file -> file.at("/" + "a".repeat(1023), "/" + "a".repeat(1023)));
        write("path-too-long", MALFORMED, file -> file.at("/" + "a".repeat(1024), "/" + "a".repeat(1024)));
        write("path-encoded-slash", MALFORMED, file -> file.at("/a%2fb.js", "/a/b.js"));
        write("path-encoded-slash-capital", MALFORMED, file -> file.at("/a%2Fb.js", "/a/b.js"));
        write(
                "path-too-long-in-bytes",
                MALFORMED,
                file -> file.at("/" + "%C3%A9".repeat(512), "/" + "\u00e9".repeat(512)));
        write("path-delete", MALFORMED, file -> file.at("/a%7F.js", "/a\u007f.js"));
        write("path-dot", MALFORMED, file -> file.at("/./b.js", "/./b.js"));
        write("path-encoded-dots", MALFORMED, file -> file.at("/a/%2e%2e", "/a/.."));
        write("path-empty-segment", MALFORMED, file -> file.at("/a//b.js", "/a//b.js"));
        write("path-semicolon", MALFORMED, file -> file.at("/a;b.js", "/a;b.js"));
        write("path-backslash", MALFORMED, file -> file.at("/a%5Cb.js", "/a\\b.js"));
        write("path-percent-sign", MALFORMED, file -> file.at("/a%2541.js", "/a%41.js"));
        write("path-control", MALFORMED, file -> file.at("/a%0A.js", "/a\n.js"));
        write("path-not-utf-8", MALFORMED, file -> file.at("/%e9.js", "/\u00e9.js"));
    }

    private void trees() throws IOException {
        write("tree-oldest", SEALED, file -> file.age = 30_000);
        write("tree-too-old", "stale", file -> file.age = 30_001);
        write("tree-as-new-as-its-epoch", SEALED, file -> file.age = 0);
        write("tree-after-its-epoch", "stale", file -> file.age = -1);
        write("tree-redated", NOT_INCLUDED, file -> file.redatedBy = 1);
        write("tree-not-quoted", NOT_INCLUDED, file -> file.quoted = false);
    }

    private void files() throws IOException {
        write("type-respelt", SEALED, file -> file.type = "Text/JavaScript ;\tCharset=UTF-8");
        write("type-changed", NOT_INCLUDED, file -> file.type = "text/html;charset=utf-8");
        write("type-without-charset", NOT_INCLUDED, file -> file.type = "text/javascript");
        write("type-with-inner-blank", NOT_INCLUDED, file -> file.type = "text/ javascript;charset=utf-8");
        // The Kelvin sign, whose lower case is k.
        write("type-with-a-foreign-capital", NOT_INCLUDED, file -> {
            file.listedType = "text/markdown";
            file.type = "text/mar\u212Adown";
        });
        write("type-removed", NOT_INCLUDED, file -> file.type = null);
        write("content-changed", NOT_INCLUDED, file -> file.body = "steal();");
        write("file-not-listed", NOT_INCLUDED, file -> file.name = "/other.js");
        write("file-of-another-path", NOT_INCLUDED, file -> {
            file.url = ORIGIN + "/other.js";
            file.name = "/other.js";
        });
    }

    /** Last, since it leaves the machine in that state. */
    private void unknownProgram() throws IOException {
        site.web.ima.add(Host.entry("/tmp/unknown"));
        write("unknown-program", "measurement-not-allowed", file -> {});
    }

    private void write(String name, String verdict, Consumer<File> change) throws IOException {
        File file = new File();
        change.accept(file);
        Files.writeString(out.resolve("receipts/" + name + ".json"), file.receipt() + "\n");
        expected.put(name, verdict);
    }

    /** What the server listed, and what the client was given. */
    private final class File {
        String listedPath = "/app.js";
        String name = listedPath;
        String url = ORIGIN + listedPath;
        String method = "GET";
        String subject;
        int status = 200;
        String listedType = "text/javascript;charset=utf-8";
        String type = listedType;
        String body = "start();";
        long age = 2000;
        long redatedBy;
        boolean quoted = true;

        void at(String onTheWire, String decoded) {
            url = ORIGIN + onTheWire;
            listedPath = decoded;
            name = decoded;
        }

        JsonObject receipt() {
            JsonObject request = new JsonObject().put("method", method).put("url", url);
            JsonObject response = new JsonObject()
                    .put("status", status)
                    .put("headers", new JsonObject().putIfPresent("content-type", type))
                    .put("body", Bytes.of(body.getBytes(UTF_8)));
            return new JsonObject()
                    .put("version", 1)
                    .put("request", request.put("headers", Map.of()).putIfPresent("subject", subject))
                    .put("response", response)
                    .put("staticProof", proof().toJson())
                    .put(
                            "measurements",
                            new JsonObject()
                                    .put(site.web.run.hex(), site.web.logs())
                                    .put(site.clock.run.hex(), site.clock.logs()));
        }

        private StaticProof proof() {
            MerkleTree files = new MerkleTree(8);
            files.append(Leaves.staticFile("/", "text/html", Host.hash("<p>")));
            files.append(Leaves.staticFile(listedPath, listedType, Host.hash("start();")));
            files.append(Leaves.staticFile("/z.css", "text/css", Host.hash("p {}")));
            TreeHead head = files.head();
            long currentAt = site.time.toEpochMilli() - age;
            long index = site.record(quoted ? Leaves.staticTree(3, head.root(), currentAt) : Host.hash("a response"));
            Seal seal = site.seal(List.of(index));
            Inclusion ofFile = files.inclusion(1, head).orElseThrow();
            return new StaticProof(
                    seal.epoch(),
                    new StaticProof.Tree(
                            3, head.root(), currentAt + redatedBy, seal.leaves().get(0)),
                    List.of(new StaticProof.File(name, ofFile)));
        }
    }
}
