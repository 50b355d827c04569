package dev.sporf.internal.key;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the C against BigInteger, through {@code src/test/c/driver.c}. */
@Tag("slow")
class NativeArithmeticTest {
    private static final BigInteger N = CustomNamedCurves.getByName("secp256r1").getN();
    private static final BigInteger P =
            CustomNamedCurves.getByName("secp256r1").getCurve().getField().getCharacteristic();
    private static final BigInteger R = ONE.shiftLeft(256);
    private static final BigInteger MAX = R.subtract(ONE);

    @TempDir
    static Path directory;

    private record Case(String line, BigInteger expected) {}

    @BeforeAll
    static void compileTheDriver() throws Exception {
        Engines.requireNative();
        Path sources = TestData.root().resolve("sporf-core/src");
        List<String> command =
                new ArrayList<>(List.of(Programs.require("cc", "gcc").toString()));
        command.addAll(List.of("-std=c11", "-O2", "-fPIC", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", "driver"));
        command.add("-I" + sources.resolve("main/c"));
        for (String file : List.of("modular", "inverse", "ecdsa", "hmac", "point", "pool", "secret", "windows")) {
            command.add(sources.resolve("main/c/" + file + ".c").toString());
        }
        command.addAll(List.of(sources.resolve("test/c/driver.c").toString(), "-Wl,--wrap=syscall", "-lcrypto"));
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
    }

    @Test
    void arithmeticAgreesWithBigInteger() throws Exception {
        check(arithmetic(N));
        check(arithmetic(P));
    }

    /** The division steps take another path for each value. Powers of two take long runs of one kind of step. */
    @Test
    void inversionAgreesWithBigInteger() throws Exception {
        Random random = new Random(3);
        for (BigInteger m : List.of(N, P)) {
            List<BigInteger> values = new ArrayList<>();
            for (int bits = 1; bits < 256; bits++) {
                BigInteger power = ONE.shiftLeft(bits);
                values.addAll(List.of(power, power.subtract(ONE), m.subtract(power), m.shiftRight(bits)));
                values.add(new BigInteger(bits, random).add(ONE));
            }
            IntStream.range(0, 2000).forEach(i -> values.add(new BigInteger(256, random).mod(m)));
            check(values.stream()
                    .map(a -> new Case(
                            line("invert", m, a),
                            a.modInverse(m).multiply(R.pow(2)).mod(m)))
                    .toList());
            check(List.of(new Case(line("invert", m, ZERO), ZERO)));
        }
    }

    @Test
    void signingAgreesWithBigInteger() throws Exception {
        check(signatures());
    }

    /** An addition could double or cancel only in the lowest window, for a scalar near zero or the order. */
    @Test
    void pointsAgreeWithBouncyCastle() throws Exception {
        List<BigInteger> scalars = new ArrayList<>(edges(N));
        IntStream.rangeClosed(1, 130)
                .mapToObj(BigInteger::valueOf)
                .forEach(small -> scalars.addAll(List.of(small, N.subtract(small))));
        check(points(scalars));
    }

    @Test
    void hmacAgreesWithTheJdk() throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(BigIntegers.asUnsignedByteArray(N), "HmacSHA256"));
        BigInteger expected = new BigInteger(1, mac.doFinal(BigIntegers.asUnsignedByteArray(P)));

        check(List.of(new Case(line("hmac", N, N, P), expected)));
    }

    @Test
    void noBranchOrAddressDependsOnASecret() throws Exception {
        String valgrind = Programs.require("valgrind", "valgrind").toString();
        List<Case> cases = new ArrayList<>(arithmetic(N));
        cases.addAll(signatures());
        cases.addAll(points(edges(N)));
        check(cases, valgrind, "--quiet", "--error-exitcode=1");
    }

    @Test
    void aZeroROrSIsNoSignature() throws Exception {
        BigInteger cancelling = N.subtract(TWO.multiply(TWO));
        check(List.of(
                new Case(line("sign-is-valid", N, TWO, TWO, ONE, ONE), ONE),
                new Case(line("sign-is-valid", N, TWO, ZERO, ONE, ONE), ZERO),
                new Case(line("sign-is-valid", N, TWO, TWO, ONE, cancelling), ZERO)));
    }

    @Test
    void aOneTimeKeyIsErasedWhenTakenAndWhenSpent() throws Exception {
        BigInteger k = N.subtract(TWO);
        check(List.of(
                new Case(line("take-erases", N, TWO, k), ONE), new Case(line("sign-erases", N, TWO, TWO, k), ONE)));
    }

    @Test
    void scalarsOutOfRangeAreRejectedAndNotReduced() throws Exception {
        BigInteger last = N.subtract(ONE);
        check(List.of(new Case(line("draw", N, ZERO, N, MAX, last), last), new Case(line("draw", N, ONE, TWO), ONE)));
    }

    @Test
    void anInLineNonceDependsOnRandomnessKeyAndDigest() throws Exception {
        List<BigInteger> r = ask(List.of(
                line("in-line", N, ONE, ONE, ONE),
                line("in-line", N, ONE, ONE, ONE),
                line("in-line", N, TWO, ONE, ONE),
                line("in-line", N, ONE, TWO, ONE),
                line("in-line", N, ONE, ONE, TWO)));

        assertThat(r.get(0)).as("the driver fixes the randomness").isEqualTo(r.get(1));
        assertThat(r.subList(1, 5)).doesNotHaveDuplicates().doesNotContain(ZERO);
    }

    private static List<Case> arithmetic(BigInteger m) {
        List<Case> cases = new ArrayList<>();
        for (BigInteger a : edges(R)) {
            cases.add(new Case(line("reduce", m, a), a.mod(m)));
            cases.add(new Case(line("is-unit", m, a), a.signum() > 0 && a.compareTo(m) < 0 ? ONE : ZERO));
        }
        BigInteger rInverse = R.modInverse(m);
        for (BigInteger a : edges(m)) {
            for (BigInteger b : edges(m)) {
                cases.add(new Case(line("add", m, a, b), a.add(b).mod(m)));
                cases.add(new Case(
                        line("multiply", m, a, b),
                        a.multiply(b).multiply(rInverse).mod(m)));
            }
            if (a.signum() > 0) {
                BigInteger inverse = a.modInverse(m).multiply(R).mod(m);
                cases.add(new Case(line("invert", m, a), inverse.multiply(R).mod(m)));
                cases.add(new Case(line("invert-second-of-four", m, TWO, a, m.subtract(ONE), a), inverse));
            }
        }
        return cases;
    }

    private static List<Case> signatures() {
        List<Case> cases = new ArrayList<>();
        List<BigInteger> scalars = edges(N);
        Random random = new Random(1);
        for (BigInteger z : edges(R)) {
            for (BigInteger d : scalars) {
                BigInteger r = scalars.get(random.nextInt(scalars.size()));
                BigInteger kInverse = scalars.get(random.nextInt(scalars.size()));
                BigInteger s = z.add(r.multiply(d)).multiply(kInverse).mod(N);
                cases.add(new Case(line("sign", N, d, r, kInverse, z), s));
            }
        }
        return cases;
    }

    private static List<Case> points(List<BigInteger> scalars) {
        List<Case> cases = new ArrayList<>();
        for (BigInteger k : scalars.stream().filter(k -> k.signum() > 0).toList()) {
            ECPoint point =
                    CustomNamedCurves.getByName("secp256r1").getG().multiply(k).normalize();
            cases.add(new Case(line("point-x", N, k), point.getAffineXCoord().toBigInteger()));
            cases.add(new Case(line("point-y", N, k), point.getAffineYCoord().toBigInteger()));
        }
        return cases;
    }

    /** Values around each limb's boundary and each modulus, where carries go wrong, and a few ordinary ones. */
    private static List<BigInteger> edges(BigInteger bound) {
        List<BigInteger> centres = new ArrayList<>(List.of(N, P, N.shiftRight(1), R.mod(N), R.mod(P)));
        IntStream.of(0, 64, 128, 192, 255, 256).forEach(bit -> centres.add(ONE.shiftLeft(bit)));
        Random random = new Random(2);
        IntStream.range(0, 4).forEach(i -> centres.add(new BigInteger(256, random)));
        return centres.stream()
                .flatMap(centre -> Stream.of(centre.subtract(ONE), centre, centre.add(ONE)))
                .filter(value -> value.compareTo(bound) < 0)
                .toList();
    }

    private static String line(String operation, BigInteger modulus, BigInteger... operands) {
        StringJoiner line = new StringJoiner(" ").add(operation).add(modulus.equals(P) ? "p" : "n");
        for (int i = 0; i < 4; i++) {
            BigInteger operand = i < operands.length ? operands[i] : ZERO;
            line.add("%064x".formatted(operand));
        }
        return line.toString();
    }

    private static void check(List<Case> cases, String... launcher) throws Exception {
        List<BigInteger> answers = ask(cases.stream().map(Case::line).toList(), launcher);
        assertThat(answers).hasSameSizeAs(cases);
        for (int i = 0; i < cases.size(); i++) {
            assertThat(answers.get(i))
                    .as(cases.get(i).line())
                    .isEqualTo(cases.get(i).expected());
        }
    }

    private static List<BigInteger> ask(List<String> lines, String... launcher) throws Exception {
        Path input = Files.write(directory.resolve("input"), lines);
        List<String> command = new ArrayList<>(List.of(launcher));
        command.addAll(List.of(directory.resolve("driver").toString(), input.toString()));
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out().lines().map(hex -> new BigInteger(hex, 16)).toList();
    }
}
