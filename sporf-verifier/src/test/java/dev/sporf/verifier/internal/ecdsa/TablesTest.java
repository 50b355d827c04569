package dev.sporf.verifier.internal.ecdsa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.verifier.internal.ecdsa.Tables.Claim;
import org.junit.jupiter.api.Test;

class TablesTest {
    private static final int PRICE = 3;

    private final Tables tables = new Tables(2, PRICE);
    private final Claim first = tables.claimFor(EcdsaKey.P256.getG());
    private final Claim second = tables.claimFor(EcdsaKey.P256.getG());
    private final Claim third = tables.claimFor(EcdsaKey.P256.getG());

    @Test
    void aKeyEarnsItsTableOnceAndKeepsIt() {
        assertThat(first.use()).isNull();
        assertThat(first.use()).isNull();
        KeyTable table = first.use();

        assertThat(table).isNotNull();
        for (int i = 0; i < 2 * PRICE; i++) {
            assertThat(first.use()).isSameAs(table);
        }
    }

    @Test
    void keysThatStayBusyKeepTheirPlaces() {
        KeyTable ofFirst = earn(first);
        KeyTable ofSecond = earn(second);

        for (int i = 0; i < 3 * PRICE; i++) {
            assertThat(third.use()).isNull();
            assertThat(first.use()).isSameAs(ofFirst);
            assertThat(second.use()).isSameAs(ofSecond);
        }
        assertThat(earn(third)).as("once the others are idle").isNotNull();
    }

    @Test
    void theIdlestKeyGivesWayAndCanEarnAgain() {
        KeyTable ofFirst = earn(first);
        earn(second);
        first.use();

        assertThat(earn(third)).isNotNull();
        assertThat(first.use()).isSameAs(ofFirst);
        assertThat(second.use()).isNull();
        assertThat(second.use()).isNull();
        assertThat(second.use()).isNotNull();
        assertThat(third.use()).isNull();
    }

    private static KeyTable earn(Claim claim) {
        for (int i = 1; i < PRICE; i++) {
            claim.use();
        }
        return claim.use();
    }
}
