package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Json;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Both verifiers, on the vectors for images. */
class ImagesTest {
    private static final String POLICY = Vectors.text("images/policy.json");

    static Set<String> vectors() {
        return Json.parse(Vectors.text("images/expected.json")).fields().keySet();
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void bothGiveTheExpectedVerdictInTheSameWords(String name) {
        assertThat(judge(name, POLICY))
                .contains("\""
                        + Json.parse(Vectors.text("images/expected.json"))
                                .get(name)
                                .text() + "\"");
    }

    @ParameterizedTest
    @CsvSource({"plain, 1.0", "secure-boot, 1.1", "newer-twin, 1.0-again", "image-without-an-application, bare"})
    void theVerdictNamesTheImagesRelease(String name, String release) {
        assertThat(judge(name, POLICY)).contains("\"measured\":\"image\"", "\"release\":\"" + release + "\"");
    }

    @ParameterizedTest
    @CsvSource({"command-line-from-a-boot-entry, 1.0", "argument-from-smbios, 2.0"})
    void aReplacedCommandLineShowsInPcrs9And12(String name, String release) {
        assertThat(judge(name, POLICY))
                .contains(
                        "Unlike release " + release,
                        "PCR 9 is",
                        "another command line",
                        "PCR 12 is",
                        "outside the image")
                .doesNotContain("PCR 4", "PCR 11");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"imagePrefixes\": \\[[^]]*], | '' | no image would be checked",
                "\"12\": | \"15\": | expected exactly the PCRs",
                "\"uki\" | \"efi\" | unknown field"
            })
    void aFaultyImageIsRefusedWithItsPolicy(String good, String bad, String words) {
        String policy = POLICY.replaceAll(good, bad);

        assertThatThrownBy(() -> Policy.parse(policy)).hasMessageContaining(words);
        SporfJs.assertAgrees(Vectors.text("images/receipts/plain.json"), policy);
    }

    private static String judge(String name, String policy) {
        return SporfJs.assertAgreesInDetail(Vectors.text("images/receipts/" + name + ".json"), policy);
    }
}
