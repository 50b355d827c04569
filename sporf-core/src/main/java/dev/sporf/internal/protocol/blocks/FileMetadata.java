package dev.sporf.internal.protocol.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.Tiles;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a server signs about a large file. */
public record FileMetadata(Hash contentId, String name, long revision, Blocks blocks, Hash root, List<String> mirrors) {
    public static final int MAX_MIRRORS = 16;

    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_MIRROR_LENGTH = 1024;
    private static final Pattern NOT_A_NAME = Pattern.compile("\\A\\.{0,2}\\z|[/\\\\\\p{Cc}\\p{Cs}]");
    private static final String ORIGIN = "https?://(?:[A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+\\])(?::[0-9]{1,5})?";
    private static final String SEGMENT = "(?:[A-Za-z0-9._~!$&'()*+,;=:@-]|%[0-9A-Fa-f]{2})++";
    private static final Pattern MIRROR = Pattern.compile("(?:" + ORIGIN + ")?/(?:" + SEGMENT + "/)*+");

    public FileMetadata {
        if (mirrors.size() > MAX_MIRRORS) {
            throw new MalformedException("a file may have " + MAX_MIRRORS + " mirrors at most");
        }
        mirrors = List.copyOf(mirrors);
    }

    public static FileMetadata read(JsonValue json) {
        if (json.get("version").number() != 1) {
            throw json.get("version").malformed("only version 1 is known");
        }
        return new FileMetadata(
                json.get("contentId").hash(),
                json.get("name").text(FileMetadata::checkName),
                json.get("revision").number(),
                Blocks.checked(json.get("size").number(), json.get("blockSize").number()),
                json.get("root").hash(),
                json.get("mirrors").list(mirror -> mirror.text(FileMetadata::checkMirror)));
    }

    /** A name is one segment of a path, so that it cannot lead out of a mirror's directory. */
    public static String checkName(String name) {
        if (NOT_A_NAME.matcher(name).find() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new MalformedException("a name is a file's name of 1 to " + MAX_NAME_BYTES
                    + " bytes, without slashes or control characters, not \"" + Text.printable(name) + "\"");
        }
        return name;
    }

    /** As {@link #checkMirror}, for a URL from a user, who may leave out its last slash. */
    public static String mirrorOf(String url) {
        return checkMirror(url.endsWith("/") || url.isEmpty() ? url : url + "/");
    }

    private static String checkMirror(String url) {
        if (url.length() > MAX_MIRROR_LENGTH || !MIRROR.matcher(url).matches()) {
            throw new MalformedException("a mirror is a directory's http or https URL, such as"
                    + " https://mirror.example/pub/, or an absolute path, with no user, query or fragment");
        }
        return url;
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("version", 1)
                .put("contentId", contentId)
                .put("name", name)
                .put("revision", revision)
                .put("size", blocks.size())
                .put("blockSize", blocks.blockSize())
                .put("root", root)
                .put("mirrors", mirrors);
    }

    /** The name of the file of {@link Tiles} in a mirror. */
    public String treeName() {
        return root.hex() + ".tree";
    }

    /** Whether a file has exactly this content. It is read once, and needs no proofs. */
    public boolean describes(Path file) throws IOException {
        MerkleTree tree = new MerkleTree(Tiles.WIDTH);
        try (InputStream content = Files.newInputStream(file)) {
            return blocks.hash(content, tree::append) && tree.head().root().equals(root);
        }
    }
}
