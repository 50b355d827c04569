package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.DenseSealWriter;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes {@code seals.json}, to the path that it is given. */
public final class SealVectorWriter {
    private static final List<Long> LEAVES = List.of(9L, 2L, 10L, 2L, 3L);

    private final Site site = new Site();
    private final List<Epoch> epochs = new ArrayList<>();
    private final JsonObject cases = new JsonObject();

    public static void main(String[] args) throws IOException {
        SealVectorWriter writer = new SealVectorWriter();
        writer.writeCases();
        List<JsonObject> epochs = writer.epochs.stream()
                .map(epoch -> new JsonObject()
                        .put("name", EpochName.of(epoch).toString())
                        .put("epoch", epoch.toJson()))
                .toList();
        Files.writeString(
                Path.of(args[0]), new JsonObject().put("epochs", epochs).put("cases", writer.cases) + "\n");
    }

    private void writeCases() {
        site.clock.hasIma = false;
        site.web.boot = Optional.of(Host.entry("boot"));
        certify();
        site.record(Host.hash("first"));
        DenseSeal alone = site.denseSeal(List.of(0L));
        Epoch first = alone.epoch();
        good("tree-of-one-leaf", null, List.of(0L), alone);
        for (int leaf = 1; leaf < 11; leaf++) {
            site.record(Host.hash("leaf " + leaf));
        }
        DenseSeal seal = site.denseSeal(LEAVES);
        Epoch epoch = seal.epoch();
        byte[] quotes = good("new-quotes", first, LEAVES, seal);
        byte[] hashes = good("same-epoch", epoch, LEAVES, seal);
        site.web.ima.add(Host.entry("/usr/bin/other"));
        DenseSeal measured = site.denseSeal(LEAVES);
        good("new-measurement", epoch, LEAVES, measured);
        certify();
        good("new-certificate", measured.epoch(), LEAVES, site.denseSeal(LEAVES));

        Seal plain = site.seal(List.of(4L));
        add(
                "server-without-the-dense-form",
                epoch,
                List.of(4L),
                Json.write(plain.toJson()),
                plain.epoch(),
                plain.leaves());

        bad("no-epoch-at-all", null, LEAVES, hashes);
        bad("no-state-at-all", null, LEAVES, quotes);
        bad("hash-missing", epoch, LEAVES, Arrays.copyOf(hashes, hashes.length - 32));
        bad("hash-left-over", epoch, LEAVES, Arrays.copyOf(hashes, hashes.length + 32));
        bad("byte-missing", epoch, LEAVES, Arrays.copyOf(hashes, hashes.length - 1));
        bad("byte-left-over", epoch, LEAVES, Arrays.copyOf(hashes, hashes.length + 1));
        bad("leaf-outside-the-tree", epoch, List.of(2L, 3L, 9L, 11L), hashes);
        bad("empty", epoch, LEAVES, new byte[0]);
        bad("length-cut-short", epoch, LEAVES, new byte[3]);
        bad("epoch-cut-short", epoch, LEAVES, new Encoder().u32(32).toArray());
        byte[] rest = Arrays.copyOfRange(hashes, 4, hashes.length);
        bad(
                "epoch-of-a-byte-order-mark",
                epoch,
                LEAVES,
                new Encoder().str("\uFEFF").raw(rest).toArray());
    }

    private void certify() {
        Envelope unsigned = Envelope.of(MachineCertificate.PAYLOAD_TYPE, "{}".getBytes(UTF_8));
        site.web.certificate = Optional.of(unsigned.signedBy(P256PrivateKey.generate()));
    }

    private byte[] good(String name, @Nullable Epoch held, List<Long> leaves, DenseSeal seal) {
        byte[] answer = new DenseSealWriter().write(seal, EpochName.of(Optional.ofNullable(held)));
        add(
                name,
                held,
                leaves,
                answer,
                seal.epoch(),
                site.seal(leaves.stream().distinct().sorted().toList()).leaves());
        return answer;
    }

    private void add(
            String name, @Nullable Epoch held, List<Long> leaves, byte[] answer, Epoch epoch, List<Inclusion> paths) {
        cases.put(
                name,
                asked(held, leaves, answer)
                        .put("epoch", numberOf(epoch))
                        .put(
                                "paths",
                                paths.stream()
                                        .map(path -> path.addTo(new JsonObject()))
                                        .toList()));
    }

    private void bad(String name, @Nullable Epoch held, List<Long> leaves, byte[] answer) {
        cases.put(name, asked(held, leaves, answer));
    }

    private JsonObject asked(@Nullable Epoch held, List<Long> leaves, byte[] answer) {
        return new JsonObject()
                .putIfPresent("held", held == null ? null : numberOf(held))
                .put("leaves", leaves)
                .put("answer", Bytes.of(answer));
    }

    private int numberOf(Epoch epoch) {
        if (!epochs.contains(epoch)) {
            epochs.add(epoch);
        }
        return epochs.indexOf(epoch);
    }
}
