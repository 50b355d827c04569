package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sporf.internal.machine.measurement.Logs;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeasurementListTest {
    private static final Hash QUOTED = Hash.parse("9dc35b1a04e34ac66829699dcbeb87b987df5cea184765049ff62ebe9c7403a8");

    @Test
    void bothFormsGiveTheSameEntriesAndTheQuotedPcr() throws IOException {
        MeasurementList binary = MeasurementList.read(Logs.captured("binary"));

        assertThat(binary.head()).isEqualTo(QUOTED);
        assertThat(binary.entries())
                .hasSize(57)
                .extracting(LogEntry::name)
                .contains("/srv/new\nline", "/srv/tab\there", "/srv/latin1-\ufffd");
        assertThat(MeasurementList.read(Logs.captured("ascii"))).isEqualTo(binary);
    }

    @Test
    void readsAListThatAnEditorHasSaved() throws IOException {
        String saved = "\u00ef\u00bb\u00bf\n" + ascii().replace(" \n", "\n").replace("\n10 ", "\n\n10 ") + "\n \n";

        assertThat(read(saved.replace("\n", "\r\n"))).isEqualTo(read(ascii()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
    void readsUtf16(String charset) throws IOException {
        String text = new String(Logs.captured("ascii"), UTF_8).replaceAll(".*latin1.*\n", "");

        assertThat(MeasurementList.read(text.replace("\n", "\r\n").getBytes(Charset.forName(charset))))
                .isEqualTo(MeasurementList.read(text.getBytes(UTF_8)));
    }

    @Test
    void errorsNameTheLine() throws IOException {
        String first = ascii().lines().findFirst().orElseThrow() + "\n";

        assertThatThrownBy(() -> read(first + "\n" + first.replace("boot_", "root_")))
                .hasMessageStartingWith("line 3: the entry does not match its template hash");
        assertThatThrownBy(() -> read(first + "$ exit\n")).hasMessageStartingWith("line 2: expected an IMA entry");
        assertThatThrownBy(() -> read(first.replace("ima-sig", "evm-sig")))
                .hasMessageContainingAll("line 1", "evm-sig", "binary list");
        assertThatThrownBy(() -> read("\n")).hasMessage("the list has no entries");
    }

    @Test
    void entriesForAnotherPcrAreListedButNotReplayed() throws IOException {
        MeasurementList list =
                read(ascii() + " 9" + ascii().lines().findFirst().orElseThrow().substring(2));

        assertThat(list.entries()).hasSize(58);
        assertThat(list.head()).isEqualTo(QUOTED);
    }

    @Property(seed = "3", tries = 300)
    void damageNeverChangesTheHeadUnnoticedOrEscapesAsAnotherException(
            @ForAll @IntRange(max = 3000) int at, @ForAll byte value) throws IOException {
        byte[] damaged = Logs.captured("ascii");
        damaged[at] = value;

        Throwable thrown = catchThrowable(() -> MeasurementList.read(damaged));

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(MalformedException.class);
        } else {
            MeasurementList list = MeasurementList.read(damaged);
            boolean movedToAnotherPcr = list.entries().stream().anyMatch(entry -> entry.pcr() != 10);
            assertThat(list.head().equals(QUOTED)).isNotEqualTo(movedToAnotherPcr);
        }
    }

    @Test
    void everyCapturedListGivesItsManifestsAnswersOrIsRefusedByName() throws IOException {
        List<Path> lists;
        try (Stream<Path> files = Files.walk(TestData.shared("evidence/captured"))) {
            lists = files.filter(file -> file.toString().contains("_runtime_measurements"))
                    .toList();
        }
        assertThat(lists).isNotEmpty();
        for (Path file : lists) {
            JsonValue expected =
                    TestData.json(file.resolveSibling("MANIFEST.json")).get("expected");
            if (file.toString().matches(".*binary.*_sha(256|384)")) {
                assertThatThrownBy(() -> read(file)).hasMessageMatching("this is the SHA-(256|384) bank's.*");
            } else if (isAccepted(file, expected)) {
                List<LogEntry> entries = read(file).entries();
                assertThat(read(file).head())
                        .as("%s", file)
                        .isEqualTo(expected.get("pcr10_after_whole_list")
                                .get("sha256")
                                .get("value")
                                .hash());
                assertThat(LongStream.range(0, entries.size())
                                .filter(i -> entries.get((int) i).isViolation()))
                        .isEqualTo(expected.get("violation_indexes_0_based").list(JsonValue::number));
                assertThat(entries)
                        .isEqualTo(read(file.resolveSibling("binary_runtime_measurements"))
                                .entries());
            }
        }
    }

    @Test
    void keylimesListsGiveTheirManifestsAnswers() throws IOException {
        Path folder = TestData.shared("evidence/public/ima-keylime-lines");
        for (Map.Entry<String, JsonValue> list : TestData.json(folder.resolve("MANIFEST.json"))
                .get("expected")
                .fields()
                .entrySet()) {
            Path file = folder.resolve(list.getKey());
            if (isAccepted(file, list.getValue())) {
                assertThat(read(file).head())
                        .isEqualTo(list.getValue()
                                .get("pcr10_computed_by_replayer")
                                .get("sha256")
                                .hash());
            }
        }
        for (String name : List.of("ima-log-sha1", "ima-log-sha256")) {
            assertThat(read(TestData.shared("evidence/public/keylime-policies/" + name))
                            .entries())
                    .extracting(LogEntry::name)
                    .containsExactly("boot_aggregate", "/data");
        }
    }

    /** Checks the count of entries, or that the legacy template is refused. */
    private static boolean isAccepted(Path file, JsonValue expected) throws IOException {
        if (expected.get("templates").find("ima").isPresent()) {
            assertThatThrownBy(() -> read(file)).hasMessageContainingAll("legacy", "ima_template=ima-ng");
            return false;
        }
        assertThat(read(file).entries()).as("%s", file).hasSize((int)
                expected.get("entry_count").number());
        return true;
    }

    private static String ascii() throws IOException {
        return new String(Logs.captured("ascii"), ISO_8859_1);
    }

    private static MeasurementList read(String bytes) {
        return MeasurementList.read(bytes.getBytes(ISO_8859_1));
    }

    private static MeasurementList read(Path file) throws IOException {
        return MeasurementList.read(Files.readAllBytes(file));
    }
}
