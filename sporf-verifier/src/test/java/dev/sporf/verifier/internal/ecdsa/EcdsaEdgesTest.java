package dev.sporf.verifier.internal.ecdsa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.verifier.internal.ecdsa.Edges.Case;
import dev.sporf.verifier.internal.ecdsa.Edges.Kind;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the table, and the ECDSA of sporf.js, to Bouncy Castle. */
class EcdsaEdgesTest {
    private static final long SEED = Long.getLong("sporf.test.seed", 186);
    private static final Edges EDGES = new Edges(EcdsaKey.P256, SEED);

    @Test
    void aTableConfirmsWhatIsValidAndNotExceptional() {
        Map<ECPoint, KeyTable> tables = new HashMap<>();
        for (Case each : EDGES.cases()) {
            assertThat(EDGES.bouncyCastleAccepts(each)).as(each.name()).isEqualTo(each.kind() != Kind.INVALID);
            assertThat(tables.computeIfAbsent(each.key(), KeyTable::new).confirms(each.e(), each.r(), each.s()))
                    .as(each.name())
                    .isEqualTo(each.kind() == Kind.VALID);
        }
    }

    @Test
    void aKeyGivesTheSameVerdictWithATableAndWithout() {
        for (Tables tables : List.of(new Tables(100, 1), new Tables(1, Integer.MAX_VALUE))) {
            Map<ECPoint, EcdsaKey> keys = new HashMap<>();
            for (Case each : EDGES.cases()) {
                EcdsaKey key = keys.computeIfAbsent(each.key(), point -> keyOf(point, tables));
                assertThat(verifies(key, each)).as(each.name()).isEqualTo(each.kind() != Kind.INVALID);
            }
        }
    }

    @Test
    void aKeyIsAnUncompressedPointOnTheCurve() {
        ECPoint point = EcdsaKey.P256.getG();
        byte[] offCurve = point.getEncoded(false);
        offCurve[64] ^= 1;
        byte[] hybrid = point.getEncoded(false);
        hybrid[0] = 7;
        byte[] zeros = Arrays.prepend(new byte[64], (byte) 4);
        // The curve has a point whose x is 0.
        byte[] unreduced = point.getCurve()
                .decodePoint(Arrays.prepend(new byte[32], (byte) 2))
                .getEncoded(false);
        System.arraycopy(EDGES.bytes(point.getCurve().getField().getCharacteristic()), 0, unreduced, 1, 32);

        assertThat(List.of(offCurve, hybrid, zeros, unreduced, point.getEncoded(true), new byte[1], new byte[0]))
                .allSatisfy(encoded -> assertThat(EcdsaKey.of(encoded)).isEmpty());
    }

    @Test
    void aSignatureHasOneLength() {
        Case signed = EDGES.sign("any", BigInteger.TEN);
        byte[] signature = Arrays.concatenate(EDGES.bytes(signed.r()), EDGES.bytes(signed.s()));
        EcdsaKey key = keyOf(signed.key(), Tables.SHARED);

        for (int length : new int[] {0, 63, 64, 65}) {
            assertThat(key.verifies(Hash.of(EDGES.bytes(signed.e())), Arrays.copyOf(signature, length)))
                    .isEqualTo(length == 64);
        }
    }

    @Test
    void threadsGetRightVerdictsWhileTablesComeAndGo() {
        Tables tables = new Tables(1, 4);
        List<Case> signed = List.of(
                EDGES.sign("one", BigInteger.TEN),
                EDGES.cases().get(EDGES.cases().size() - 1));
        List<EcdsaKey> keys =
                signed.stream().map(each -> keyOf(each.key(), tables)).toList();

        assertThat(new Random(SEED).ints(120, 0, 4).parallel().filter(draw -> {
                    int key = draw / 2;
                    int signature = draw % 2;
                    return verifies(keys.get(key), signed.get(signature)) != (key == signature);
                }))
                .isEmpty();
    }

    @Test
    void sporfJsGivesBouncyCastlesVerdicts(@TempDir Path directory) throws Exception {
        List<String> questions = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (var id : List.of(SECObjectIdentifiers.secp256r1, SECObjectIdentifiers.secp384r1)) {
            Edges edges = new Edges(ECNamedDomainParameters.lookup(id), SEED);
            AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, id);
            for (Case each : edges.cases()) {
                String key = hex(new SubjectPublicKeyInfo(algorithm, each.key().getEncoded(false)));
                String digest = HexFormat.of().formatHex(edges.bytes(each.e()));
                String signature = hex(
                        new DERSequence(new ASN1Encodable[] {new ASN1Integer(each.r()), new ASN1Integer(each.s())}));
                questions.add(String.join(";", each.name(), key, digest, signature));
                expected.add(each.name() + ": " + edges.bouncyCastleAccepts(each));
                assertThat(edges.bouncyCastleAccepts(each)).as(each.name()).isEqualTo(each.kind() != Kind.INVALID);
            }
        }
        Path file = Files.write(directory.resolve("signatures"), questions);

        Programs.Result result = NodeJs.run("src/test/js/judge-signatures.js", file.toString());

        assertThat(result.out().lines()).as(result.err()).containsExactlyElementsOf(expected);
    }

    private static EcdsaKey keyOf(ECPoint point, Tables tables) {
        return EcdsaKey.of(point.getEncoded(false), tables).orElseThrow();
    }

    private static boolean verifies(EcdsaKey key, Case signed) {
        return key.verifies(
                Hash.of(EDGES.bytes(signed.e())), Arrays.concatenate(EDGES.bytes(signed.r()), EDGES.bytes(signed.s())));
    }

    private static String hex(ASN1Encodable value) throws IOException {
        return HexFormat.of().formatHex(value.toASN1Primitive().getEncoded());
    }
}
