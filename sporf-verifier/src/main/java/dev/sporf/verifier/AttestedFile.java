package dev.sporf.verifier;

import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.Merkle;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A large file as a verified response describes it. {@link FileDownloader} fetches its content. Immutable. */
public final class AttestedFile {
    private final FileMetadata metadata;
    private final String url;

    AttestedFile(FileMetadata metadata, String url) {
        this.metadata = metadata;
        this.url = url;
    }

    /**
     * Reads the metadata in a response, which should be sealed: the file is attested as far as the response is.
     *
     * @throws UnavailableException if the status is not 200
     * @throws RejectedException if the body is not a file's metadata
     */
    public static AttestedFile of(VerifiedResponse response) throws VerificationException {
        if (response.status() != 200) {
            throw new UnavailableException("the server answered " + response.status() + ", not a file's metadata");
        }
        return new AttestedFile(read(response.body()), response.url());
    }

    static FileMetadata read(byte[] body) throws RejectedException {
        try {
            FileMetadata metadata = FileMetadata.read(Json.parse(body));
            if (metadata.blocks().size() == 0 && !metadata.root().equals(Merkle.EMPTY_ROOT)) {
                throw new MalformedException("the file is empty, and its root is not that of an empty tree");
            }
            return metadata;
        } catch (MalformedException e) {
            throw new RejectedException(Reason.MALFORMED, "the body is not a file's metadata: " + e.getMessage(), e);
        }
    }

    /**
     * Refuses a revision before this one, as {@code stale}.
     *
     * @return this file
     */
    public AttestedFile requireRevision(long least) throws RejectedException {
        if (revision() < least) {
            throw new RejectedException(
                    Reason.STALE,
                    "the server offers revision " + revision() + ", and at least " + least + " is required");
        }
        return this;
    }

    /** Checks that a file on disk is this one. It needs no mirror, and so works off-line with a receipt. */
    public void verify(Path file) throws RejectedException, IOException {
        if (!metadata.describes(file)) {
            throw new RejectedException(Reason.DIGEST_MISMATCH, Text.printable(file.toString()) + " is not " + this);
        }
    }

    /** Checks one block alone, with the proof that its publisher made for it. */
    public void verifyBlock(int index, byte[] block, byte[] proof) throws RejectedException {
        if (proof.length % Sha256.LENGTH != 0) {
            throw new RejectedException(Reason.MALFORMED, "a block's proof is a whole number of hashes");
        }
        List<Hash> path = IntStream.range(0, proof.length / Sha256.LENGTH)
                .mapToObj(i -> Hash.at(proof, i * Sha256.LENGTH))
                .toList();
        Blocks blocks = metadata.blocks();
        Hash leaf = Leaves.block(block, 0, block.length);
        if (!Merkle.includes(blocks.count(), metadata.root(), leaf, index, path)
                || block.length != blocks.length(index)) {
            throw new RejectedException(Reason.NOT_INCLUDED, "these bytes are not block " + index + " of " + this);
        }
    }

    /** What stays the same from one revision to the next, in hex. */
    public String contentId() {
        return metadata.contentId().hex();
    }

    /** The name that the server chose. It has no slash, but may be any other name, such as {@code .profile}. */
    public String name() {
        return metadata.name();
    }

    /** A number that the publisher raises when the content changes. */
    public long revision() {
        return metadata.revision();
    }

    /** In bytes. */
    public long size() {
        return metadata.blocks().size();
    }

    /** The size of every block but the last, which may be smaller. */
    public int blockSize() {
        return metadata.blocks().blockSize();
    }

    /** The root of the blocks' tree, in hex. */
    public String root() {
        return metadata.root().hex();
    }

    /** The mirrors that the server lists. */
    public List<URI> mirrors() {
        return metadata.mirrors().stream().map(this::resolve).toList();
    }

    @Override
    public String toString() {
        return Text.printable(name()) + ", revision " + revision();
    }

    FileMetadata metadata() {
        return metadata;
    }

    URI resolve(String mirror) {
        return URI.create(mirror.startsWith("/") ? Target.parse(url).origin() + mirror : mirror);
    }
}
