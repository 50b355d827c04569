package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes dense seals. It names and encodes an epoch once, for all who ask in a row. Safe for any number of threads. */
public final class DenseSealWriter {
    private static final byte[] NOTHING = {};

    /** Which machines' states a client has. */
    private record Known(boolean web, boolean time) {}

    private record Encoded(Epoch epoch, EpochName name, Map<Known, byte[]> texts) {}

    private volatile @Nullable Encoded latest;

    public byte[] write(DenseSeal seal, EpochName had) {
        byte[] epoch = whatIsNew(encoded(seal.epoch()), had);
        int at = Integer.BYTES + epoch.length;
        byte[] answer = new byte[at + seal.hashes().size() * Sha256.LENGTH];
        ByteBuffer.wrap(answer).putInt(epoch.length).put(epoch);
        for (Hash hash : seal.hashes()) {
            hash.copyTo(answer, at);
            at += Sha256.LENGTH;
        }
        return answer;
    }

    private Encoded encoded(Epoch epoch) {
        Encoded encoded = latest;
        if (encoded == null || !encoded.epoch().equals(epoch)) {
            encoded = new Encoded(epoch, EpochName.of(epoch), new ConcurrentHashMap<>());
            latest = encoded;
        }
        return encoded;
    }

    private static byte[] whatIsNew(Encoded encoded, EpochName had) {
        EpochName name = encoded.name();
        if (name.equals(had)) {
            return NOTHING;
        }
        Known known = new Known(name.web().equals(had.web()), name.time().equals(had.time()));
        return encoded.texts().computeIfAbsent(known, any -> Json.write(toJson(encoded.epoch(), known)));
    }

    private static JsonObject toJson(Epoch epoch, Known known) {
        return epoch.toJson(
                known.web() ? Attestation::quoteToJson : Attestation::toJson,
                known.time() ? Attestation::quoteToJson : Attestation::toJson);
    }
}
