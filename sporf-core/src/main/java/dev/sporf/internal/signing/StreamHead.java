package dev.sporf.internal.signing;

import dev.sporf.internal.epoch.SignedEvent;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.stream.Block;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream's signed head, which signs the blocks that follow it.
 *
 * @param base the hash of the head's signature base
 * @param run the only run whose keys may sign this stream
 * @param demanded whether its request had a nonce
 */
public record StreamHead(Signer signer, Bytes id, Hash base, RunId run, boolean demanded) {
    private static final Bytes NO_CONTENT = Bytes.of(new byte[0]);

    /** An event that waits in a cache or in nginx's buffer goes stale. */
    public static void keepFlowing(BiConsumer<String, String> setField) {
        setField.accept("Cache-Control", "no-store");
        setField.accept("X-Accel-Buffering", "no");
    }

    /** A block as it goes on the wire, or null if it cannot be signed. */
    public byte @Nullable [] event(long seq, Bytes content) {
        Hash hash = Sha256.of(content.toArray());
        return serialize(signer.signEvent(run, new BlockBase.Event(id, seq, hash), demanded), content, seq, false);
    }

    /** The end marker, or null if it cannot be signed. */
    public byte @Nullable [] end(long seq) {
        return serialize(signer.signEvent(run, new BlockBase.End(base, seq), demanded), NO_CONTENT, seq, true);
    }

    private static byte @Nullable [] serialize(@Nullable SignedEvent signed, Bytes content, long seq, boolean end) {
        if (signed == null) {
            return null;
        }
        return new Block(
                        content, seq, signed.created(), signed.key().toString(), signed.leaf(), signed.signature(), end)
                .serialize();
    }
}
