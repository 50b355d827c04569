package dev.sporf.internal.fleet;

import dev.sporf.internal.protocol.merkle.Tile;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that changes about a run, in one value, so that a reader never sees half of an epoch.
 *
 * @param serial counts the heads that the run has written
 * @param keys the newest epoch, and every key that is provable under it
 * @param edge the tiles of that epoch's tree that are not full, by tier
 * @param firstRetained the leaves before this one are forgotten
 * @param appended how many leaves the tree had, sealed or not
 */
record RunHead(long serial, KeyProof keys, List<Bytes> edge, long firstRetained, long appended, boolean ended) {
    /** The serial number comes first, so this much of a head tells it from the one before. */
    static final int OPENING_BYTES = 32;

    static RunHead read(RunId run, byte[] value) {
        JsonValue json = Json.parse(value);
        RunHead head = new RunHead(
                json.get("serial").number(),
                KeyProof.read(json.get("proof")),
                json.get("edge").list(JsonValue::base64),
                json.get("firstRetained").number(),
                json.get("appended").number(),
                json.get("ended").bool());
        if (!head.epoch().attestation().run().equals(run)) {
            throw new MalformedException("the head is another run's");
        }
        if (head.edge.size() != Tile.edge(head.epoch().size()).size()) {
            throw new MalformedException("the head's edge does not fit its size");
        }
        return head;
    }

    Epoch epoch() {
        return keys.epoch();
    }

    Map<Tile, byte[]> edgeTiles() {
        Map<Tile, byte[]> tiles = new HashMap<>();
        Tile.edge(epoch().size())
                .forEach(tile -> tiles.put(tile, edge.get(tile.tier()).toArray()));
        return tiles;
    }

    byte[] toBytes() {
        return Json.write(new JsonObject()
                .put("serial", serial)
                .put("proof", keys.toJson())
                .put("edge", edge)
                .put("firstRetained", firstRetained)
                .put("appended", appended)
                .put("ended", ended));
    }
}
