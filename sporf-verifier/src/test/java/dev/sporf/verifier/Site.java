package dev.sporf.verifier;

import dev.sporf.internal.protocol.merkle.Merkle;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.DenseSeal;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A web server, its time server and a policy that allows both. It signs with the JDK, and a test may bend any part. */
final class Site {
    static final Instant NOW = Instant.parse("2026-12-25T12:00:00Z");

    final Host web = new Host();
    final Host clock = new Host();
    volatile Instant time = NOW;
    long policyVersion = 1;
    long maxAgeSeconds = 30;
    final List<String> schemes = new ArrayList<>(List.of(KeyLeaf.ECDSA_P256));
    final JsonObject webMachine = machine("web-1", "web", web, "shop");
    final JsonObject clockMachine = machine("clock-1", "time", clock, "clock");
    final List<JsonObject> machines = new ArrayList<>(List.of(webMachine, clockMachine));
    final JsonObject imaBaseline = allowing("/usr/bin/service").put("excludes", List.of("/var/**"));
    JsonObject webBaseline = new JsonObject()
            .put("pcrs", Map.of("7", List.of(Host.hash("boot"))))
            .put("ima", imaBaseline)
            .put("application", allowing("shop.jar"));

    private final KeyPair signingKey = newKeyPair();
    private final MerkleTree tree = new MerkleTree(1 << 16);
    private final Map<KeyLeaf, Long> keys = new LinkedHashMap<>();

    static JsonObject machine(String name, String role, Host host, String baseline) {
        return new JsonObject()
                .put("name", name)
                .put("role", role)
                .put("attestationKey", host.key.publicKey())
                .put("root", "tpm")
                .put("baseline", baseline);
    }

    static JsonObject allowing(String name) {
        return new JsonObject().put("digests", Map.of(name, List.of("sha256:" + Host.hash(name))));
    }

    Policy policy() {
        return Policy.parse(policyJson());
    }

    String policyJson() {
        JsonObject clockBaseline = new JsonObject().put("application", allowing("shop.jar"));
        return new JsonObject()
                .put("version", policyVersion)
                .put("maxAgeSeconds", maxAgeSeconds)
                .put("schemes", schemes)
                .put("machines", machines)
                .put("baselines", Map.of("shop", webBaseline, "clock", clockBaseline))
                .toString();
    }

    /** The signing key under an id, not yet in the tree. */
    KeyLeaf key(int number) {
        byte[] spki = signingKey.getPublic().getEncoded();
        Bytes point = Bytes.of(Arrays.copyOfRange(spki, spki.length - 65, spki.length));
        return new KeyLeaf(web.run + "." + number, KeyLeaf.ECDSA_P256, point, NOW.getEpochSecond() + 90);
    }

    synchronized void enter(KeyLeaf key) {
        keys.put(key, tree.append(key.hash()));
    }

    long record(Hash responseLeaf) {
        return tree.append(responseLeaf);
    }

    byte[] sign(byte[] base) {
        try {
            Signature ecdsa = Signature.getInstance("SHA256withECDSAinP1363Format");
            ecdsa.initSign(signingKey.getPrivate());
            ecdsa.update(base);
            return ecdsa.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    synchronized KeyProof keyProof() {
        TreeHead head = tree.head();
        List<KeyProof.Key> listed = new ArrayList<>();
        keys.forEach((key, index) ->
                listed.add(new KeyProof.Key(key, tree.inclusion(index, head).orElseThrow())));
        return new KeyProof(epoch(head), listed);
    }

    Seal seal(List<Long> leaves) {
        TreeHead head = tree.head();
        return new Seal(
                epoch(head),
                leaves.stream()
                        .map(leaf -> tree.inclusion(leaf, head).orElseThrow())
                        .toList());
    }

    DenseSeal denseSeal(List<Long> leaves) {
        TreeHead head = tree.head();
        return new DenseSeal(epoch(head), tree.multiProof(leaves, head).orElseThrow());
    }

    private Epoch epoch(TreeHead head) {
        long millis = time.toEpochMilli();
        Attestation ofTime = clock.attest(AttestedTime.LABEL, AttestedTime.payload(millis, 0, Merkle.EMPTY_ROOT));
        AttestedTime attested = new AttestedTime(millis, 0, Merkle.EMPTY_ROOT, ofTime);
        Attestation ofTree = web.attest(Epoch.LABEL, Epoch.payload(head.size(), head.root(), attested));
        return new Epoch(head.size(), head.root(), attested, ofTree);
    }

    private static KeyPair newKeyPair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
