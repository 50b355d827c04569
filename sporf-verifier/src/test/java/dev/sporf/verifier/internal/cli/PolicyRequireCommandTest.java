package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.internal.policy.RequiredSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicyRequireCommandTest extends PolicyFixture {
    private static final String SHOP = "https://shop.example";
    private static final String STOCK = "https://stock.internal";
    private static final String DEPOT = "https://depot.internal";

    @Test
    void aRuleOutlastsEditsAndMergesUntilItIsRemoved() throws IOException {
        assertThat(policy.change("require", "--origin", "HTTPS://Shop.example:443/", "--source", STOCK))
                .contains("added the required source " + STOCK + " of \"" + SHOP + "/**\"", "Check the spelling");
        Path theirs = write("theirs.json", Files.readString(policy.file).replace(STOCK, DEPOT));

        policy.change("add", "--name", "/b", "--digest", B);
        policy.change("merge", theirs);
        enroll(server, policy.file);
        assertThat(policy.read().requiredSources())
                .extracting(RequiredSource::sources)
                .containsExactly(List.of(STOCK, DEPOT));

        assertThat(policy.change("require", "--remove", "--origin", SHOP, "--source", STOCK, "--source", DEPOT))
                .contains("removed the required source " + DEPOT);
        assertThat(policy.file).content().doesNotContain("requiredSources");
    }

    @Test
    void refusesWhatCouldNeverMatch() throws IOException {
        assertThat(policy.refused("require", "--origin", SHOP, "--path", "/orders/{id}", "--source", STOCK))
                .contains("is not a pattern");
        assertThat(policy.refused("require", "--origin", SHOP, "--source", "stock"))
                .contains("is not an origin");
        assertThat(policy.refused("require", "--remove", "--origin", SHOP, "--source", STOCK))
                .contains("does not require");
    }
}
