package dev.sporf.internal.protocol.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublicAreaTest {
    /** A restricted ECDSA key whose point is P-256's generator. */
    private static final byte[] AREA = HexFormat.of()
            .parseHex("0023000b00050072000000100018000b00030010"
                    + "00206b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
                    + "00204fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5");

    private static final PublicArea PARSED = PublicArea.parse(Bytes.of(AREA));

    @Property(seed = "6")
    void aChangedByteIsMalformedOrAnotherName(
            @ForAll @IntRange(max = 87) int at, @ForAll @IntRange(min = 1, max = 255) int change) {
        byte[] changed = AREA.clone();
        changed[at] ^= (byte) change;
        try {
            assertThat(PublicArea.parse(Bytes.of(changed)).name()).isNotEqualTo(PARSED.name());
        } catch (MalformedException e) {
            assertThat(e).hasMessageFindingMatch("TPMT_PUBLIC|only SHA-256");
        }
    }

    @Property(seed = "6")
    void anotherLengthIsMalformed(@ForAll @IntRange(max = 100) int length) {
        if (length != AREA.length) {
            assertThatThrownBy(() -> PublicArea.parse(Bytes.of(Arrays.copyOf(AREA, length))))
                    .isInstanceOf(MalformedException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1, 8, neither an RSA",
        "3, 4, SHA-1",
        "13, 26, ECDAA",
        "17, 16, neither P-256",
        "19, 32, derivation",
        "30, 0, no valid key"
    })
    void refusesByName(int at, byte value, String why) {
        byte[] changed = AREA.clone();
        changed[at] = value;
        assertThatThrownBy(() -> PublicArea.parse(Bytes.of(changed)).name()).hasMessageContaining(why);
    }
}
