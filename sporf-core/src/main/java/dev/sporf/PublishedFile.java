package dev.sporf;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.Tiles;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One revision of a large file, hashed so that clients can take it from mirrors that nobody trusts. Answer a signed
 * request with {@link #metadata()}, and fill the mirrors with {@link #copyTo}. Safe for any number of threads.
 *
 * <pre>{@code
 * PublishedFile image = PublishedFile.builder(Path.of("disk.img")).revision(7).mirror("https://eu.example/pub/").build();
 * image.copyTo(Path.of("/srv/pub"));
 * }</pre>
 */
public final class PublishedFile {
    private final Path source;
    private final FileMetadata metadata;
    private final MerkleTree tree;
    private final TreeHead head;
    private final byte[] tiles;

    private PublishedFile(Path source, FileMetadata metadata, MerkleTree tree, byte[] tiles) {
        this.source = source;
        this.metadata = metadata;
        this.tree = tree;
        this.head = tree.head();
        this.tiles = tiles;
    }

    /** Starts to publish this file. */
    public static Builder builder(Path file) {
        return new Builder(file);
    }

    /** The JSON to send, in UTF-8, as the body of a signed response. */
    public String metadata() {
        return metadata.toJson().toString();
    }

    /**
     * Puts the content and its tree into a mirror's directory, each whole or not at all. Their names are made from the
     * root, so other files and revisions stay, and a good copy that is already there is left alone.
     *
     * @throws IOException also if the file has changed since it was hashed
     */
    public void copyTo(Path mirror) throws IOException {
        Path content =
                Files.createDirectories(mirror.resolve(metadata.root().hex())).resolve(metadata.name());
        if (!Files.exists(content) || !metadata.describes(content)) {
            AtomicFile.replace(content, this::copyContent);
        }
        Path treeFile = mirror.resolve(metadata.treeName());
        if (!Files.exists(treeFile) || !Arrays.equals(Files.readAllBytes(treeFile), tiles)) {
            AtomicFile.replace(treeFile, temporary -> Files.write(temporary, tiles, CREATE_NEW));
        }
    }

    /**
     * The hashes that take one block to the root, joined. A client that uses mirrors does not need them; they are for
     * sending a block in some other way.
     *
     * @throws IndexOutOfBoundsException if there is no such block
     */
    public byte[] proof(int block) {
        Encoder proof = new Encoder();
        tree.inclusion(block, head).orElseThrow().path().forEach(proof::hash);
        return proof.toArray();
    }

    // Through a stream, so that the copy does not inherit permissions that would shut a web server out.
    private void copyContent(Path copy) throws IOException {
        try (OutputStream out = Files.newOutputStream(copy, CREATE_NEW)) {
            Files.copy(source, out);
        }
        if (!metadata.describes(copy)) {
            throw new IOException(source + " has changed since it was hashed; publish it as a new revision");
        }
    }

    /** A file's settings. */
    public static final class Builder {
        private final Path file;
        private final List<String> mirrors = new ArrayList<>();
        private String name;
        private @Nullable String contentId;
        private long revision = 1;
        private int blockSize = 256 << 10;

        private Builder(Path file) {
            this.file = file;
            this.name = String.valueOf(file.getFileName());
        }

        /** The name that clients and mirrors see: by default, the file's own. */
        public Builder name(String name) {
            this.name = name;
            return this;
        }

        /** What stays the same from one revision to the next: 64 lower-case hex digits. By default, the name's hash. */
        public Builder contentId(String hex) {
            this.contentId = hex;
            return this;
        }

        /** A number to raise whenever the content changes, so that clients can refuse older ones. By default 1. */
        public Builder revision(long revision) {
            this.revision = revision;
            return this;
        }

        /** From 4 KiB to 1 MiB; by default 256 KiB. */
        public Builder blockSize(int bytes) {
            this.blockSize = bytes;
            return this;
        }

        /** Lists one of up to 16 mirrors: the URL of its directory, or an absolute path on the metadata's own origin. */
        public Builder mirror(String url) {
            mirrors.add(url);
            return this;
        }

        /**
         * Reads and hashes the file, once.
         *
         * @throws IllegalArgumentException if a setting is not valid
         */
        public PublishedFile build() throws IOException {
            try {
                return hash();
            } catch (MalformedException e) {
                throw new IllegalArgumentException("Cannot publish " + file + ": " + e.getMessage(), e);
            }
        }

        private PublishedFile hash() throws IOException {
            if (revision < 0 || revision > Text.MAX_NUMBER) {
                throw new MalformedException("a revision is from 0 to 2^53, not " + revision);
            }
            Blocks blocks = Blocks.checked(Files.size(file), blockSize);
            if (!Files.isRegularFile(file)) {
                throw new IOException(file + " is not a regular file");
            }
            FileMetadata.checkName(name);
            Hash id = contentId == null ? idOfName() : Hash.parse(contentId);
            List<String> urls = mirrors.stream().map(FileMetadata::mirrorOf).toList();

            MerkleTree tree = new MerkleTree(Long.MAX_VALUE);
            byte[] tiles = Tiles.encode(appendLeaves(blocks, tree));
            FileMetadata metadata =
                    new FileMetadata(id, name, revision, blocks, tree.head().root(), urls);
            return new PublishedFile(file, metadata, tree, tiles);
        }

        private Hash idOfName() {
            return Sha256.of(new Encoder().str("sporf-content-1").str(name).toArray());
        }

        private byte[] appendLeaves(Blocks blocks, MerkleTree tree) throws IOException {
            ByteArrayOutputStream hashes = new ByteArrayOutputStream();
            try (InputStream content = Files.newInputStream(file)) {
                boolean whole = blocks.hash(content, leaf -> {
                    tree.append(leaf);
                    hashes.writeBytes(leaf.bytes());
                });
                if (!whole) {
                    throw new IOException(file + " changed its size while it was being hashed");
                }
            }
            return hashes.toByteArray();
        }
    }
}
