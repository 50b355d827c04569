package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;

/** A stream's block to sign, with a key of this run. The daemon adds the label and the time, and hashes it. */
public record BlockRequest(RunId run, BlockBase base, boolean demanded) {
    public static BlockRequest read(Cursor in) {
        RunId run = new RunId(in.latin1());
        BlockBase base = in.flag()
                ? new BlockBase.End(in.hash(), in.number())
                : new BlockBase.Event(Bytes.of(in.hash().bytes()), in.number(), in.hash());
        return new BlockRequest(run, base, in.flag());
    }

    public byte[] toBytes() {
        Payload out = new Payload().latin1(run.hex());
        if (base instanceof BlockBase.End end) {
            out.flag(true).hash(end.headBase()).number(end.seq());
        } else if (base instanceof BlockBase.Event event) {
            // A stream's id is as long as a hash.
            out.flag(false)
                    .hash(Hash.of(event.streamId().toArray()))
                    .number(event.seq())
                    .hash(event.content());
        }
        return out.flag(demanded).toArray();
    }
}
