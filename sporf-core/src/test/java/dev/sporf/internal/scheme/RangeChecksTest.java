package dev.sporf.internal.scheme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault must be refused by its own check, so none can hide behind a later one. */
class RangeChecksTest {
    @ParameterizedTest
    @MethodSource("dev.sporf.internal.scheme.SchemeName#all")
    void eachFaultIsRefusedByItsOwnCheck(SchemeName name) {
        Sample good = Sample.of(name);
        assertThat(good.outcome()).isEqualTo(Sample.VERIFIES);

        assertThat(Faults.of(good)).isNotEmpty().allSatisfy(fault -> {
            assertThat(fault.sample().outcome()).isEqualTo(fault.problem());
            assertThat(fault.sample().verifies()).isFalse();
        });
    }

    @Test
    void aKeyServesOnlyItsOwnName() {
        for (SchemeName name : SchemeName.all()) {
            Bytes vk = Sample.of(name).vk();
            assertThat(SchemeName.all())
                    .filteredOn(other -> SchemeVerifier.of(other, vk).isPresent())
                    .containsExactly(name);
        }
    }
}
