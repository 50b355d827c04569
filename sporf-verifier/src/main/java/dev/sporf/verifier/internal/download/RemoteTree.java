package dev.sporf.verifier.internal.download;

import dev.sporf.internal.protocol.blocks.FileMetadata;
import dev.sporf.internal.protocol.merkle.Tiles;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.message.Cache;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file's tree, fetched a tile at a time and verified downwards from the signed root. Threads do not wait for each
 * other's requests, so a mirror that hangs holds up only those that asked it.
 */
public final class RemoteTree {
    private static final int KEPT_TILES = 128;

    private record Place(int tier, int tile) {}

    private final Hash root;
    private final Tiles tiles;
    private final Cache<Place, byte[]> verified = Cache.ofEntries(KEPT_TILES);

    public RemoteTree(FileMetadata file) {
        this.root = file.root();
        this.tiles = new Tiles(file.blocks().count());
    }

    /** Empty if none of the sources gives the tiles that lead to it. */
    Optional<Hash> leaf(int index, List<MirrorFile> sources) throws InterruptedException {
        return Optional.ofNullable(hash(0, index, sources));
    }

    private @Nullable Hash hash(int tier, int index, List<MirrorFile> sources) throws InterruptedException {
        if (tiles.count(tier) == 1) {
            return root;
        }
        Place place = new Place(tier, index / Tiles.WIDTH);
        byte[] tile = verified.find(place).orElse(null);
        if (tile == null) {
            Hash above = hash(tier + 1, place.tile(), sources);
            tile = above == null ? null : fetch(place, above, sources);
        }
        return tile == null ? null : Hash.at(tile, index % Tiles.WIDTH * Sha256.LENGTH);
    }

    private byte @Nullable [] fetch(Place place, Hash above, List<MirrorFile> sources) throws InterruptedException {
        long offset = tiles.offset(place.tier(), place.tile());
        byte[] tile = new byte[tiles.length(place.tier(), place.tile())];
        Deque<MirrorFile> turns = new ArrayDeque<>(sources);
        while (!turns.isEmpty()) {
            MirrorFile source = turns.remove();
            if (source.isDropped()) {
                continue;
            }
            if (!source.read(offset, tile.length, tile)) {
                turns.add(source);
            } else if (Tiles.root(tile).equals(above)) {
                verified.put(place, tile);
                return tile;
            } else {
                source.lied("the tile at byte " + offset + " of its tree does not lead to the signed root");
                source.drop();
            }
        }
        return null;
    }
}
