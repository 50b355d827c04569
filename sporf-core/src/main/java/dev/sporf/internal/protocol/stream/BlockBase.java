package dev.sporf.internal.protocol.stream;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;

/** All that is signed for a block but its time, which is for the signer to add. */
public sealed interface BlockBase {
    /** The hash to sign, at these attested Unix seconds. */
    Hash at(long created);

    /** Of a block of content. */
    record Event(Bytes streamId, long seq, Hash content) implements BlockBase {
        @Override
        public Hash at(long created) {
            return Block.baseOfEvent(streamId, seq, created, content);
        }
    }

    /** Of the end marker. */
    record End(Hash headBase, long seq) implements BlockBase {
        @Override
        public Hash at(long created) {
            return Block.baseOfEnd(headBase, seq, created);
        }
    }
}
