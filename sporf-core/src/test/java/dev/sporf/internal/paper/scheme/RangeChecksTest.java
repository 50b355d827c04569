package dev.sporf.internal.paper.scheme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault must be refused by its own check, so none can hide behind a later one. */
@Tag("slow")
class RangeChecksTest {
    /** The default profile is slow, so there each part of a scheme is tried in one pairing only. */
    static Stream<SchemeName> names() {
        Set<String> pairings = Set.of("ghr-ots", "ghr-dl", "ghr-rsa", "cs-dl2", "ghr-rsa2");
        return SchemeName.all().stream().filter(name -> name.isPaperProfile() || pairings.contains(name.scheme()));
    }

    @ParameterizedTest
    @MethodSource("names")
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
        for (SchemeName name : names().toList()) {
            Bytes vk = Sample.of(name).vk();
            assertThat(SchemeName.all())
                    .filteredOn(other -> SchemeVerifier.of(other, vk).isPresent())
                    .containsExactly(name);
        }
    }
}
