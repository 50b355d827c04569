package dev.sporf.verifier;

import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.verifier.internal.fetch.FetchException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Judges a response's sources, with the proofs that its receipt holds. A seal that is there is always checked. */
record ReceiptSources(Receipt receipt, Policy policy, SignedExchange signed, Instant present) {
    SourceTree check() throws RejectedException, FetchException {
        return step(step(SourceTree.listedBy(signed), this::withKey), this::withSeal);
    }

    private SourceTree step(SourceTree tree, BiFunction<JudgedSource, Integer, JudgedSource> step)
            throws RejectedException, FetchException {
        return tree.with(IntStream.range(0, tree.all().size())
                        .mapToObj(index -> step.apply(tree.all().get(index), index))
                        .toList())
                .requirePassed(policy, signed.target());
    }

    private JudgedSource withKey(JudgedSource source, int index) {
        return source.withKey(policy, (id, shown) -> {
            KeyProof proof = KeyProof.read(receipt.source(index).get("keyProof"));
            shown.accept(proof.epoch());
            CheckedEpoch epoch = check(proof.epoch());
            epoch.requireSpeaksFor(source.listed().origin());
            return ProvedKey.find(proof, epoch, id.toString()).requireAllowedScheme();
        });
    }

    private JudgedSource withSeal(JudgedSource source, int index) {
        Optional<JsonValue> json = receipt.source(index).find("seal");
        if (json.isEmpty()) {
            return source;
        }
        return source.withSeal((exchange, key) -> {
            Seal seal = Seal.read(json.get());
            return ProvedSeal.check(seal, check(seal.epoch()), key, exchange.hash())
                    .requireSpeaksFor(source.listed().origin());
        });
    }

    private CheckedEpoch check(Epoch epoch) throws RejectedException {
        return new EpochCheck(policy, ReleaseDemand.NONE)
                .check(epoch, receipt)
                .requireNotAheadOf(present)
                .requireFreshAt(signed.created());
    }
}
