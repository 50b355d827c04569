package dev.sporf.internal.fleet;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.merkle.Tile;
import dev.sporf.internal.protocol.wire.RunId;

/** The keys in the shared store. The braces keep a run on one shard of a cluster. */
final class Layout {
    /** The most that is read of a head, or of one block of a log. */
    static final int MAX_VALUE_BYTES = 4 << 20;

    private Layout() {}

    static String head(RunId run) {
        return key(run, "head");
    }

    /** The one value of a run that other nodes write. */
    static String demand(RunId run) {
        return key(run, "demand");
    }

    static String tile(RunId run, Tile tile) {
        return key(run, "tile:" + tile.tier() + ":" + tile.index());
    }

    static String logBlock(RunId run, LogName log, int block) {
        return key(run, log + ":" + block);
    }

    /** Beside a run's entries, for the run that wrote them. Many write a time server's logs. */
    static String marker(RunId run, RunId writer) {
        return key(run, "marker:" + writer);
    }

    private static String key(RunId run, String name) {
        return "sporf:1:{" + run + "}:" + name;
    }
}
