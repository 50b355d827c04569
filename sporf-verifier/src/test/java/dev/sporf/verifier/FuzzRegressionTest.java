package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's seeds and findings, without the fuzzer. */
class FuzzRegressionTest {
    static List<Path> findings() throws IOException {
        return Files.exists(FuzzCampaign.FINDINGS) ? FuzzCampaign.filesIn(FuzzCampaign.FINDINGS) : List.of();
    }

    // A seed that is refused would leave the fuzzer at the parser's first check.
    @ParameterizedTest
    @EnumSource
    void everySeedIsAccepted(FuzzTarget target) {
        assertThat(target.seeds()).isNotEmpty().allSatisfy(seed -> {
            assertThat(target.check(seed)).isTrue();
            target.compareVerifiers(seed);
        });
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("findings")
    void aFindingStaysMended(Path file) throws IOException {
        FuzzTarget target =
                FuzzTarget.valueOf(file.getParent().getFileName().toString().toUpperCase(Locale.ROOT));
        byte[] input = Files.readAllBytes(file);
        target.check(input);
        target.compareVerifiers(input);
    }
}
