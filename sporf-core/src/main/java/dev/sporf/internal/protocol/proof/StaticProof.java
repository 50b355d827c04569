package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.List;

/** Shows that some files were a machine's static content at an attested time. */
public record StaticProof(Epoch epoch, Tree tree, List<File> files) {
    public static final String RESOURCE = "static";

    /** The most paths that one request may ask for. */
    public static final int MAX_PATHS = 128;

    /** The static tree's leaf, and its place in the run's tree. */
    public record Tree(long size, Hash root, long currentAt, Inclusion inclusion) {
        static Tree read(JsonValue json) {
            return new Tree(
                    json.get("size").number(),
                    json.get("root").hash(),
                    json.get("currentAt").number(),
                    Inclusion.read(json));
        }

        public Hash leaf() {
            return Leaves.staticTree(size, root, currentAt);
        }

        public JsonObject toJson() {
            return inclusion.addTo(
                    new JsonObject().put("size", size).put("root", root).put("currentAt", currentAt));
        }
    }

    /** A file's place in the static tree. It states no type or digest, since the file may be behind a login. */
    public record File(String name, Inclusion inclusion) {
        static File read(JsonValue json) {
            return new File(json.get("name").text(), Inclusion.read(json));
        }

        public JsonObject toJson() {
            return inclusion.addTo(new JsonObject().put("name", name));
        }
    }

    public StaticProof {
        files = List.copyOf(files);
    }

    public static StaticProof read(JsonValue json) {
        return new StaticProof(
                Epoch.read(json.get("epoch")),
                Tree.read(json.get("tree")),
                json.get("files").list(File::read));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("epoch", epoch.toJson())
                .put("tree", tree.toJson())
                .put("files", files.stream().map(File::toJson).toList());
    }
}
