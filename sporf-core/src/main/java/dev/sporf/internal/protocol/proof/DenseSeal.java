package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.merkle.MultiProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A seal as it goes to a client that says which epoch it has. {@link DenseSealWriter} writes it.
 *
 * @param hashes the {@link MultiProof} of the leaves that were asked for
 */
public record DenseSeal(Epoch epoch, List<Hash> hashes) {
    /**
     * Reads the answer to a request for these leaves, in either form, since a server may not know this one.
     *
     * @param held the epoch that the request named
     */
    public static Seal read(byte[] answer, Collection<Long> leaves, Optional<Epoch> held) {
        // No JSON starts with a zero. The media type would not do, since the local proxy replaces it.
        if (answer.length == 0 || answer[0] != 0) {
            return Seal.read(Json.parse(answer));
        }
        int start = Integer.BYTES
                + (answer.length < Integer.BYTES ? 0 : ByteBuffer.wrap(answer).getInt());
        if (start > answer.length || (answer.length - start) % Sha256.LENGTH != 0) {
            throw new MalformedException("the seal is cut short");
        }
        Epoch epoch = start == Integer.BYTES
                ? held.orElseThrow(() -> new MalformedException("the seal has no epoch"))
                : readEpoch(Json.parse(Arrays.copyOfRange(answer, Integer.BYTES, start)), held);
        List<Hash> hashes = new ArrayList<>();
        for (int at = start; at < answer.length; at += Sha256.LENGTH) {
            hashes.add(Hash.at(answer, at));
        }
        return new Seal(epoch, MultiProof.paths(epoch.size(), leaves, hashes));
    }

    private static Epoch readEpoch(JsonValue json, Optional<Epoch> held) {
        return held.map(known -> Epoch.read(
                        json, known.attestation()::readNext, known.time().attestation()::readNext))
                .orElseGet(() -> Epoch.read(json));
    }
}
