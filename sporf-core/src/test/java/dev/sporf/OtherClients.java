package dev.sporf;

import dev.sporf.internal.epoch.store.RunProofs;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.List;

/** Makes a server's tree that of a busy one, without the requests. */
public final class OtherClients {
    private OtherClients() {}

    public static void get(Sporf sporf, int responses) {
        List<RunProofs> runs =
                ((InProcess) sporf.frontend().backend()).node().store().runs();
        MerkleTree tree = runs.get(runs.size() - 1).tree();
        for (int i = 0; i < responses; i++) {
            tree.append(Sha256.of(new Encoder().u64(tree.size()).toArray()));
        }
    }
}
