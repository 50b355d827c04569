package dev.sporf.internal.protocol.enrolment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChallengeTest {
    @Property(seed = "6")
    void survivesItsQuery(
            @ForAll Role role,
            @ForAll @Size(min = 1, max = 64) byte[] mac,
            @ForAll @Size(min = 1, max = 512) byte[] seed) {
        ActivationChallenge challenge =
                new ActivationChallenge(role, Sha256.of(seed), Bytes.of(mac), Bytes.of(mac), Bytes.of(seed));
        assertThat(ActivationChallenge.read(parameters(challenge)::get)).isEqualTo(challenge);
    }

    @ParameterizedTest
    @ValueSource(strings = {"role", "ek", "integrity", "identity", "seed"})
    void namesAParameterThatIsWrong(String name) {
        Bytes one = Bytes.of(new byte[1]);
        Map<String, String> query = parameters(new ActivationChallenge(Role.WEB, Hash.ZERO, one, one, one));
        for (String value : Arrays.asList("", "abc", "zz", "00".repeat(513), null)) {
            assertThatThrownBy(() -> ActivationChallenge.read(asked -> asked.equals(name) ? value : query.get(asked)))
                    .isInstanceOf(MalformedException.class)
                    .hasMessageContaining('"' + name + '"');
        }
    }

    private static Map<String, String> parameters(ActivationChallenge challenge) {
        return Arrays.stream(challenge.toQuery().split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
