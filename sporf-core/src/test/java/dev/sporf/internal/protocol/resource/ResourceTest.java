package dev.sporf.internal.protocol.resource;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceTest {
    private static final RunId RUN = new RunId("0123456789abcdef".repeat(2));
    private static final List<String> WITH_PARAMETERS =
            List.of("seals/" + RUN, "measurements/" + RUN + "/ima", "leases", "static", "time", "enrolment/activation");

    /** The extension's tests read the same table. */
    @Test
    void theSharedTableHasEveryResourceRight() throws IOException {
        List<Class<?>> seen = Json.parse(Files.readAllBytes(Path.of("src/test/vectors/resources.json")))
                .list(row -> {
                    Class<?> type = parse(row.get("path").text(), "").getClass();
                    assertThat(type.getSimpleName())
                            .as(row.get("path").text())
                            .isEqualTo(row.get("resource").text());
                    return type;
                });

        assertThat(seen).contains(Resource.class.getPermittedSubclasses());
    }

    @Property(seed = "17")
    void aSealIsReadAsItWasWritten(
            @ForAll @Size(min = 1, max = Seal.MAX_LEAVES) List<@LongRange(max = Text.MAX_NUMBER) Long> leaves) {
        Query query = new Query(leaves.stream().map(leaf -> "leaf=" + leaf).collect(joining("&")));
        Resource.OfSeal seal = (Resource.OfSeal) Resource.parse("seals/" + RUN, query.withoutWaiting());

        assertThat(seal.run()).isEqualTo(RUN);
        assertThat(seal.leaves()).isEqualTo(leaves.stream().distinct().toList());
        assertThat(query.mayWait()).isTrue();
        assertThat(seal.query().mayWait()).isFalse();
    }

    @Property(seed = "17")
    void aKeyAndALogAreReadAsTheyWereWritten(
            @ForAll @IntRange(max = 1 << 29) int from,
            @ForAll @IntRange(max = 1 << 29) int count,
            @ForAll LogName name) {
        Resource.OfLog log =
                (Resource.OfLog) parse("measurements/" + RUN + "/" + name, "to=" + (from + count) + "&from=" + from);

        assertThat(List.of(log.run(), log.name(), log.range()))
                .containsExactly(RUN, name, new LogRange(from, from + count));
        assertThat(parse("keys/" + RUN + "." + from, "")).isEqualTo(new Resource.OfKey(new KeyId(RUN, from)));
    }

    @Property(seed = "17", tries = 1000)
    void noPathThrowsAndOnlyTheTablesSpellingNamesARun(@ForAll("paths") String path) {
        Resource resource = parse(path, "");

        assertThat(resource instanceof Resource.OfKey).isEqualTo(path.matches("keys/" + RUN + "\\.[0-9]+"));
        assertThat(resource instanceof Resource.OfSeal).isEqualTo(path.equals("seals/" + RUN));
        assertThat(resource instanceof Resource.OfLog).isEqualTo(path.equals("measurements/" + RUN + "/ima"));
    }

    @Property(seed = "17", tries = 500)
    void anyQueryIsReadOrMalformed(@ForAll("queries") String query) {
        for (String path : WITH_PARAMETERS) {
            Resource resource = parse(path, query);

            assertThat(resource).hasSameClassAs(parse(path, ""));
            assertThat(catchThrowable(() -> parameters(resource)))
                    .matches(thrown -> thrown == null || thrown instanceof MalformedException);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "leases, keys=0",
        "leases, keys=257",
        "leases, keys=1&keys=1",
        "leases, keys=1&LONG",
        "static, a=b",
        "static, path=%zz",
        "static, PATHS",
        "time, nonce=abc",
        "enrolment/activation, role=web"
    })
    void parametersOutOfBoundsAreMalformed(String path, String query) {
        Resource resource = parse(
                path,
                query.replace("LONG", "a".repeat(8192)).replace("PATHS", "path=/&".repeat(StaticProof.MAX_PATHS + 1)));

        assertThatThrownBy(() -> parameters(resource)).isInstanceOf(MalformedException.class);
    }

    @Provide
    Arbitrary<String> paths() {
        Arbitrary<String> ends = pieces(2, "/", "/ima", ".", ".7", "%", "é", "..");
        return Arbitraries.of("keys/", "seals/", "measurements/", "/", "")
                .flatMap(start -> Arbitraries.of(RUN.hex(), RUN.hex().substring(1), "")
                        .flatMap(run -> ends.map(end -> start + run + end)));
    }

    @Provide
    Arbitrary<String> queries() {
        return pieces(
                8,
                "&leaf=",
                "&from=",
                "&to=",
                "&keys=",
                "&path=",
                "&nonce=",
                "&role=",
                "&",
                "1",
                "99999999999",
                "-",
                "%",
                "%ff",
                "é");
    }

    private static Arbitrary<String> pieces(int most, String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(most).map(chosen -> String.join("", chosen));
    }

    private static Resource parse(String path, String query) {
        return Resource.parse(path, new Query(query));
    }

    private static Object parameters(Resource resource) {
        if (resource instanceof Resource.OfSeal seal) {
            return seal.leaves();
        } else if (resource instanceof Resource.OfLog log) {
            return log.range();
        } else if (resource instanceof Resource.OfLease lease) {
            return lease.keys();
        } else if (resource instanceof Resource.OfStaticFiles files) {
            return files.paths();
        } else if (resource instanceof Resource.OfTime time) {
            return time.nonce();
        }
        return ((Resource.OfActivation) resource).challenge();
    }
}
