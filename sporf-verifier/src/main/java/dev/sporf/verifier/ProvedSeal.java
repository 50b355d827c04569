package dev.sporf.verifier;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import java.util.List;

/**
 * A response's place under a checked epoch of the run that signed it.
 *
 * @param first the epoch of its key or file, under the same policy as the seal
 * @param sources under that policy too
 */
record ProvedSeal(CheckedEpoch epoch, Inclusion inclusion, CheckedEpoch first, SourceTree sources) {
    // Step 6, once the seal's epoch has been checked.
    static ProvedSeal check(Seal seal, CheckedEpoch epoch, ProvedKey key, Hash leaf) throws RejectedException {
        checkSameRun(key.epoch().web(), epoch.web());
        return seal.leaves().stream()
                .filter(inclusion -> epoch.includes(inclusion, leaf))
                .findFirst()
                .map(inclusion -> new ProvedSeal(epoch, inclusion, key.epoch(), SourceTree.NONE))
                .orElseThrow(() -> new RejectedException(
                        Reason.NOT_INCLUDED,
                        "no path in the seal takes this response to the quoted root. The seal is for another"
                                + " response, or the server never recorded this one"));
    }

    /** The run is the key's, but its certificate and its time server may be others. */
    ProvedSeal requireSpeaksFor(String origin) throws RejectedException {
        epoch.requireSpeaksFor(origin);
        return this;
    }

    ProvedSeal with(SourceTree judged) {
        return new ProvedSeal(epoch, inclusion, first, judged);
    }

    /** The seal of this response alone. */
    Seal proof() {
        return new Seal(epoch.epoch(), List.of(inclusion));
    }

    private static void checkSameRun(CheckedEpoch.Party signer, CheckedEpoch.Party sealer) throws RejectedException {
        if (!signer.machine().key().equals(sealer.machine().key())) {
            throw wrongRun("another machine, " + Text.printable(sealer.machine().name()) + ",");
        }
        if (!signer.run().equals(sealer.run())) {
            throw wrongRun("another run");
        }
        if (!signer.quote().isSameBootAs(sealer.quote())) {
            throw wrongRun("another boot");
        }
    }

    private static RejectedException wrongRun(String source) {
        return new RejectedException(
                Reason.WRONG_RUN,
                "the seal is from " + source + " than the key proof, so it says nothing of the state in which the"
                        + " response was made. Repeat the request if that is safe");
    }
}
