package dev.sporf.internal.protocol.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.resource.Query;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.source.ListedSource.Disclosure;
import dev.sporf.internal.protocol.source.ListedSource.Failed;
import dev.sporf.internal.protocol.source.ListedSource.Verified;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceListTest {
    private static final String RUN = "0123456789abcdef".repeat(2);
    private static final KeyId KEY = KeyId.parse(RUN + ".7");
    private static final String GOOD =
            "\"https://a\";via=\"a\";key=\"" + KEY + "\";leaf=3;hash=:" + "A".repeat(43) + "=:";

    @Test
    void anyTreeIsWrittenWithinTheLimitsAndLosesNothingUnsaid() {
        Random random = new Random(1);
        int whole = 0;
        for (int i = 0; i < 500; i++) {
            SourceList given = new SourceList(tree(random, 6), false);
            SourceList read = SourceList.parse(given.serialize());

            assertThat(undisclosed(read).equals(undisclosed(given))).isEqualTo(!read.overflowed());
            whole += read.equals(given) ? 1 : 0;
        }
        assertThat(whole).isBetween(100, 450);
    }

    @Test
    void aDamagedValueIsMalformedOrSurvivesBeingWritten() {
        Random random = new Random(2);
        for (int i = 0; i < 3000; i++) {
            char[] value =
                    new SourceList(tree(random, 2), i % 2 == 0).serialize().toCharArray();
            value[random.nextInt(value.length)] = (char) (' ' + random.nextInt(95));
            try {
                SourceList read = SourceList.parse(new String(value));
                assertThat(SourceList.parse(read.serialize())).isEqualTo(read);
            } catch (MalformedException e) {
                assertThat(e).hasMessageStartingWith("Sporf-Sources: ");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "overflow",
                "list=(GOOD;depth=2)",
                "list=(GOOD GOOD;depth=3)",
                "list=(GOOD;depth=0)",
                "list=(GOOD GOOD;depth=2 GOOD;depth=3 GOOD;depth=4 GOOD;depth=5)",
                "list=(GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD GOOD)",
                "list=(GOOD;via=\"..\")",
                "list=(GOOD;leaf=-1)",
                "list=(GOOD;hash=:AAAA:)",
                "list=(GOOD;base=:AAAA:)",
                "list=(GOOD;base=:AAAA:;sig=:AAAA:)",
                "list=(GOOD;failed)",
                "list=(\"https://a/b\";via=\"a\";failed=unavailable)"
            })
    void refuses(String value) {
        assertThat(SourceList.parse("list=(" + GOOD + ")").sources()).hasSize(1);
        assertThatThrownBy(() -> SourceList.parse(value.replace("GOOD", GOOD))).isInstanceOf(MalformedException.class);
    }

    @Test
    void onlyABackEndsProofsAreRelayedAndOnlyTheirParameters() {
        assertThat(onward("sources/a/keys/" + KEY, "x=1")).isEqualTo("keys/" + KEY);
        assertThat(onward("sources/a/sources/b/seals/" + RUN, "leaf=3&x=1&leaf=4"))
                .isEqualTo("sources/b/seals/" + RUN + "?leaf=3&leaf=4");
        assertThat(onward("sources/a/seals/" + RUN, "have=" + "a".repeat(48) + "&leaf=3"))
                .isEqualTo("seals/" + RUN + "?leaf=3&have=" + "a".repeat(48));
        assertThat(onward("sources/a/measurements/" + RUN + "/ima", "to=5&from=0"))
                .isEqualTo("measurements/" + RUN + "/ima?from=0&to=5");
        assertThat(Stream.of(
                                "sources/a/identity",
                                "sources/a/enrolment/activation",
                                "sources/a/sources/b",
                                "sources/../keys/" + KEY,
                                "sources/a/keys/..",
                                "sources/a/".repeat(5) + "keys/" + KEY)
                        .map(path -> Resource.parse(path, new Query(""))))
                .noneMatch(Resource.OfSource.class::isInstance);
    }

    private static String onward(String path, String query) {
        return ((Resource.OfSource) Resource.parse(path, new Query(query))).onward();
    }

    private static List<ListedSource> undisclosed(SourceList list) {
        return list.sources().stream().map(ListedSource::undisclosed).toList();
    }

    private static List<ListedSource> tree(Random random, int depth) {
        return Stream.generate(() -> source(random, depth))
                .limit(depth == 0 ? 0 : random.nextInt(3))
                .toList();
    }

    private static ListedSource source(Random random, int depth) {
        String origin = "https://" + "h".repeat(1 + random.nextInt(100));
        if (random.nextInt(5) == 0) {
            boolean isRejected = random.nextBoolean();
            return new ListedSource(
                    origin,
                    "x",
                    new Failed(
                            isRejected, isRejected ? "stale" : null, isRejected ? KEY : null, tree(random, depth - 1)));
        }
        Disclosure all = new Disclosure(Bytes.of(new byte[random.nextInt(600)]), Bytes.of(new byte[64]));
        Disclosure shown = random.nextInt(4) == 0 ? all : null;
        return new ListedSource(
                origin, "x", new Verified(KEY, random.nextInt(9999), all.leafHash(), shown, tree(random, depth - 1)));
    }
}
