package dev.sporf.internal.paper.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Mgf;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.MGF1BytesGenerator;
import org.bouncycastle.crypto.params.MGFParameters;

class SchemePropertiesTest {
    private static final List<SchemeName> QUICK = Stream.concat(
                    SchemeName.all().stream().filter(SchemeName::isPaperProfile), SchemeName.parse("ghr-dl2").stream())
            .toList();

    @Provide
    Arbitrary<Sample> samples() {
        return Arbitraries.of(QUICK).map(Sample::of);
    }

    /** Limbs at their extremes find the carries that random ones miss. */
    @Provide
    Arbitrary<BigInteger> limbs() {
        return Arbitraries.oneOf(Arbitraries.of(0, 1, -1, Integer.MIN_VALUE), Arbitraries.randomValue(Random::nextInt))
                .list()
                .ofSize(8)
                .map(limbs -> limbs.stream()
                        .map(limb -> BigInteger.valueOf(Integer.toUnsignedLong(limb)))
                        .reduce(ZERO, (high, low) -> high.shiftLeft(32).or(low)));
    }

    @Property(seed = "2008", tries = 150)
    void noBitCanChange(@ForAll("samples") Sample good, @ForAll long where, @ForAll boolean inKey) {
        UnaryOperator<byte[]> flip = bytes -> {
            int bit = new Random(where).nextInt(8 * bytes.length);
            bytes[bit / 8] = (byte) (bytes[bit / 8] ^ (1 << (bit % 8)));
            return bytes;
        };
        assertThat((inKey ? good.withKey(flip) : good.withSignature(flip)).verifies())
                .isFalse();
    }

    @Property(seed = "2008", tries = 150)
    void anyOtherEndingIsRefusedWithoutAnException(
            @ForAll("samples") Sample good,
            @ForAll long where,
            @ForAll @Size(max = 40) byte[] ending,
            @ForAll boolean inKey) {
        UnaryOperator<byte[]> change =
                bytes -> FixedFields.join(Arrays.copyOf(bytes, new Random(where).nextInt(bytes.length)), ending);
        Sample changed = inKey ? good.withKey(change) : good.withSignature(change);

        assertThat(changed.verifies()).isEqualTo(changed.equals(good));
    }

    @Property(seed = "2008", tries = 200)
    void fieldsReadWhatEncWrote(@ForAll @Size(max = 5) List<byte[]> written) {
        FixedFields outer = FixedFields.prefixed(Mgf.enc(Mgf.enc(written.toArray(byte[][]::new))));
        FixedFields inner = outer.nested("all");

        written.forEach(field -> assertThat(inner.bytes("field", field.length)).isEqualTo(field));
        inner.end("all");
        outer.end("all");
        assertThatThrownBy(() -> inner.bytes("one more", 0)).hasMessage("one more is cut short");
    }

    @Property(seed = "2008", tries = 200)
    void aNameParsesOnlyAsItIsWritten(@ForAll @IntRange(max = 19) int index, @ForAll String extra) {
        SchemeName name = SchemeName.all().get(index);

        assertThat(SchemeName.parse(name.toString())).contains(name);
        assertThat(SchemeName.parse(name.toString().toUpperCase(Locale.ROOT))).isEmpty();
        assertThat(SchemeName.parse(extra + name).isPresent()).isEqualTo(extra.isEmpty());
        assertThat(SchemeName.parse(name + "-1024" + extra).isPresent())
                .isEqualTo(extra.isEmpty() && !name.isPaperProfile());
    }

    @Property(seed = "2008")
    void scalarsAgreeWithBigInteger(
            @ForAll Profile profile,
            @ForAll("limbs") BigInteger first,
            @ForAll("limbs") BigInteger second,
            @ForAll boolean nearOrder) {
        BigInteger n = profile.group().order();
        BigInteger limit = ONE.shiftLeft(n.bitLength());
        BigInteger a = (nearOrder ? n.subtract(first.mod(TWO)) : first).mod(limit);
        BigInteger b = second.mod(limit);
        Scalars scalars = new Scalars(n);
        Function<Consumer<int[]>, BigInteger> applied = operation -> {
            int[] value = scalars.read(Numbers.residue(a, n));
            operation.accept(value);
            return new BigInteger(1, scalars.write(value));
        };
        byte[] other = Numbers.residue(b, n);

        assertThat(applied.apply(x -> scalars.subtract(x, scalars.read(other))))
                .isEqualTo(a.subtract(b).mod(n));
        assertThat(applied.apply(x -> scalars.multiply(x, scalars.factor(other))))
                .isEqualTo(a.multiply(b).mod(n));
        assertThat(applied.apply(x -> scalars.multiply(x, scalars.inverseFactor(other))))
                .isEqualTo(a.multiply(b.modPow(n.subtract(TWO), n)).mod(n));
    }

    @Property(seed = "2008", tries = 100)
    void theHashIsBouncyCastlesMgf1(@ForAll @IntRange(min = 1, max = 130) int length, @ForAll byte[] field) {
        MGF1BytesGenerator mgf = new MGF1BytesGenerator(new SHA256Digest());
        mgf.init(new MGFParameters(new Encoder().str("label").str(field).toArray()));
        byte[] expected = new byte[length];
        mgf.generateBytes(expected, 0, length);

        assertThat(Mgf.hash(length, "label", field)).isEqualTo(expected);
    }
}
