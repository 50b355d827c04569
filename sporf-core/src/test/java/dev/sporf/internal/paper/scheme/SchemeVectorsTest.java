package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The vectors that other implementations share. {@code -Dsporf.test.write-vectors=true} writes new ones. */
class SchemeVectorsTest {
    private static final Path FILE = Path.of("src/test/vectors/schemes.json");
    /** Between them, these have every check of every scheme. */
    private static final Set<String> WITH_FAULTS = Set.of("ghr-dl", "cs-dl2", "ghr-ots", "ghr-rsa2");

    @BeforeAll
    static void writeIfAsked() throws IOException {
        if (Boolean.getBoolean("sporf.test.write-vectors")) {
            Files.write(FILE, Json.writeIndented(vectors()));
        }
    }

    @Test
    void everySchemeHasVectorsThatVerify() throws IOException {
        List<Sample> samples = read().get("signatures").list(SchemeVectorsTest::sample);

        assertThat(read().get("document").hash()).isEqualTo(Sample.DOCUMENT);
        assertThat(samples).extracting(Sample::name).containsAll(SchemeName.all());
        assertThat(samples).allMatch(Sample::verifies);
    }

    @Test
    void eachFaultGetsItsProblem() throws IOException {
        List<String> expected = new ArrayList<>();
        List<String> outcomes = new ArrayList<>();
        for (JsonValue vector : read().get("signatures").items()) {
            for (JsonValue fault : vector.get("faults").items()) {
                Sample good = sample(vector);
                UnaryOperator<byte[]> change = bytes -> splice(bytes, fault);
                boolean inKey = fault.get("in").text().equals("verificationKey");
                outcomes.add((inKey ? good.withKey(change) : good.withSignature(change)).outcome());
                expected.add(fault.get("problem").text());
            }
        }
        assertThat(outcomes).isNotEmpty().isEqualTo(expected);
    }

    @Test
    void theSeedGivesThePublishedGroup() throws IOException {
        JsonValue published = read().get("paperGroup");
        Function<String, BigInteger> number =
                name -> new BigInteger(published.get(name).text(), 16);
        PaperGroup group = PaperGroup.derived();

        assertThat(group).isEqualTo(new PaperGroup(number.apply("P"), number.apply("n"), number.apply("G")));
        assertThat(List.of(group.prime(), group.order()))
                .allMatch(value -> value.isProbablePrime(100))
                .extracting(BigInteger::bitLength)
                .containsExactly(1024, 160);
        assertThat(group.generator()).isGreaterThan(ONE);
        assertThat(group.generator().modPow(group.order(), group.prime())).isOne();
    }

    private static JsonValue read() throws IOException {
        return Json.parse(Files.readAllBytes(FILE));
    }

    private static Sample sample(JsonValue vector) {
        SchemeName name = SchemeName.parse(vector.get("alg").text()).orElseThrow();
        return new Sample(
                name,
                vector.get("verificationKey").base64(),
                vector.get("signature").base64());
    }

    private static byte[] splice(byte[] bytes, JsonValue fault) {
        int at = (int) fault.get("at").number();
        byte[] after = Arrays.copyOfRange(bytes, at + (int) fault.get("remove").number(), bytes.length);
        return FixedFields.join(
                Arrays.copyOf(bytes, at), fault.get("insert").base64().toArray(), after);
    }

    private static JsonObject vectors() {
        List<JsonObject> signatures = new ArrayList<>();
        for (SchemeName name : SchemeName.all()) {
            try (LongTermKey key = TestKeys.generate(name)) {
                for (int i = 0; i < (name.scheme().contains("dl") ? 3 : 1); i++) {
                    signatures.add(vector(Sample.signedBy(key), i == 0 && WITH_FAULTS.contains(name.scheme())));
                }
            }
        }
        PaperGroup group = PaperGroup.derived();
        return new JsonObject()
                .put("document", Sample.DOCUMENT.hex())
                .put(
                        "paperGroup",
                        new JsonObject()
                                .put("P", group.prime().toString(16))
                                .put("n", group.order().toString(16))
                                .put("G", group.generator().toString(16)))
                .put("signatures", signatures);
    }

    private static JsonObject vector(Sample good, boolean withFaults) {
        List<Faults.Fault> faults = withFaults ? Faults.of(good) : List.of();
        byte[] m = SchemeVerifier.message(good.name(), good.vk().toArray(), Sample.DOCUMENT);
        return new JsonObject()
                .put("alg", good.name().toString())
                .put("verificationKey", good.vk().base64())
                .put("m", Bytes.of(m).hex())
                .put("signature", good.signature().base64())
                .put(
                        "faults",
                        faults.stream().map(fault -> difference(good, fault)).toList());
    }

    /** The shortest splice that turns the good bytes into the faulty ones. */
    private static JsonObject difference(Sample good, Faults.Fault fault) {
        boolean inKey = !good.vk().equals(fault.sample().vk());
        byte[] before = (inKey ? good.vk() : good.signature()).toArray();
        byte[] after = (inKey ? fault.sample().vk() : fault.sample().signature()).toArray();
        int at = Arrays.mismatch(before, after);
        int kept = 0;
        while (at + kept < Math.min(before.length, after.length)
                && before[before.length - 1 - kept] == after[after.length - 1 - kept]) {
            kept++;
        }
        return new JsonObject()
                .put("problem", fault.problem())
                .put("in", inKey ? "verificationKey" : "signature")
                .put("at", at)
                .put("remove", before.length - kept - at)
                .put(
                        "insert",
                        Bytes.of(Arrays.copyOfRange(after, at, after.length - kept))
                                .base64());
    }
}
