package dev.sporf.verifier;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.stream.Block;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.time.Instant;

/** Checks one connection's head, and then its blocks in order. Not thread-safe. */
final class StreamCheck {
    /** A block that is provisional. */
    record Passed(Block block, ServerSources.Provisional proved, Hash leaf, Instant arrival) {
        ProvedKey key() {
            return proved.key();
        }
    }

    private final StreamProofs proofs;
    private final ServerSources sources;
    private final ProvedKey headKey;
    private final Hash headBase;
    private final StreamField field;
    private long next;

    /** Takes the head through steps 4 and 5, and its sources through theirs. Every block rests on those. */
    StreamCheck(StreamProofs proofs, ServerSources sources, SignedExchange head, Instant arrival)
            throws RejectedException, FetchException {
        this.proofs = proofs;
        this.sources = sources;
        this.headKey = proofs.key(head.keyId(), arrival);
        var unused = head.checkSignature(headKey, arrival, headKey.epoch().maxAge());
        this.headBase = head.baseHash();
        this.field = StreamField.parse(
                head.response().fields().find(StreamField.NAME).orElseThrow());
        this.next = field.next();
        var unusedSources = sources.check(headKey);
        sources.askForSeals(); // Before the back ends forget them.
    }

    ServerSources sources() {
        return sources;
    }

    boolean lost() {
        return field.lost();
    }

    Passed check(byte[] wire, Instant arrival) throws RejectedException, FetchException {
        Block block = Block.parse(wire); // Step S1.
        checkOrder(block); // Step S2.
        ProvedKey key = proofs.key(block.keyId(), arrival); // Step S3.
        checkSameRun(key.epoch().web());
        Hash leaf = checkSignature(block, key); // Step S4.
        SignedExchange.checkAge(
                key,
                Instant.ofEpochSecond(block.created()),
                arrival,
                key.epoch().maxAge()); // Step S5.
        ServerSources.Provisional proved = sources.check(key);
        next++;
        return new Passed(block, proved, leaf, arrival);
    }

    /** Step S6, for when it is wanted. */
    VerifiedResponse.Sealer sealer(Passed passed) {
        return sources.after(proofs.sealer(passed.block().leaf(), passed.leaf(), passed.key(), passed.arrival()));
    }

    private void checkOrder(Block block) throws RejectedException {
        if (block.seq() != next) {
            throw new RejectedException(
                    Reason.OUT_OF_ORDER,
                    "block " + block.seq() + " of the stream came where " + next + " was due. An event was dropped,"
                            + " repeated or moved on the way");
        }
    }

    private void checkSameRun(CheckedEpoch.Party signer) throws RejectedException {
        if (!signer.isSameRunAs(headKey.epoch().web())) {
            throw new RejectedException(
                    Reason.WRONG_RUN,
                    "block " + next + " was signed by another machine, run or boot than the head of its stream");
        }
    }

    private Hash checkSignature(Block block, ProvedKey key) throws RejectedException {
        Hash content = Sha256.of(block.content().toArray());
        Hash base = block.end()
                ? Block.baseOfEnd(headBase, block.seq(), block.created())
                : Block.baseOfEvent(field.id(), block.seq(), block.created(), content);
        byte[] signature = block.signature().toArray();
        if (!key.verifies(base, signature)) {
            throw new RejectedException(
                    Reason.BAD_SIGNATURE,
                    "the signature does not match block " + block.seq() + " of this stream. The block was changed on"
                            + " the way, or belongs to another stream");
        }
        return Leaves.event(base, signature);
    }
}
