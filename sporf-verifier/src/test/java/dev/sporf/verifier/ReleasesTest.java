package dev.sporf.verifier;

import static dev.sporf.verifier.ReleaseVectorsTest.entries;
import static dev.sporf.verifier.ReleaseVectorsTest.stage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.verifier.internal.policy.PolicyReader;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Releases as a log grows, as callers demand them, and as a policy spells them. */
class ReleasesTest extends OnLineFixture {
    private static final String OLD = "shop#4 json#1 log#1";
    private static final String NEW = "shop#5 json#2 log#1";

    @Test
    void aVerdictSaysWhereTheReleaseIsFrom() throws VerificationException {
        stage(site, "two", NEW);
        VerifiedResponse response = get().awaitSeal();

        assertThat(response.verdict().toString()).contains("from web-1, release 1.5 from commit abc123 (root");
        assertThat(response.verdict().toJson())
                .contains("\"release\":\"1.5\",\"sourceUrl\":\"https://git.example/shop\",\"commit\":\"abc123\"");
    }

    @Test
    void aLibraryOfAnotherReleaseThatIsLoadedLaterFailsTheSeal() throws VerificationException {
        stage(site, "two", NEW);
        VerifiedResponse response = get();
        site.web.application.addAll(entries("json#1"));

        assertRejected(response::awaitSeal, Reason.MEASUREMENT_NOT_ALLOWED);
    }

    @Test
    void laterEntriesDoNotCompleteAnEarlierEpoch() {
        ReceiptBuilder receipt = new ReceiptBuilder();
        stage(receipt.site, "two", "shop#5 json#2");
        receipt.beforeSeal = () -> receipt.site.web.application.addAll(entries("log#1"));

        receipt.assertRejected(Reason.MEASUREMENT_MISSING, "lacks log");
    }

    @Test
    void aSealNamesNoReleaseOnceTheKernelHasSeenAnother() throws VerificationException {
        stage(site, "daemon", "");
        List<LogEntry> kernel = site.web.ima;
        kernel.clear();
        kernel.addAll(entries("/shop#4 /json#1"));
        VerifiedResponse response = get();
        VerifiedResponse demanded =
                builder().release("1.4").build().send(server.request("/api").build());
        kernel.addAll(entries("/shop#5"));

        assertThat(response.release().map(Release::name)).hasValue("1.4");
        assertThat(response.awaitSeal().release()).isEmpty();
        assertRejected(demanded::awaitSeal, Reason.WRONG_RELEASE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            two       | 1.4 |      |
            two       |     | 1.4  |
            two       |     | 0.10 |
            nested    |     | base |
            two       | 1.5 |      | runs release 1.4, and 1.5 is required
            two       | 1.4 | 1.10 | runs release 1.4, and at least 1.10 is required
            two       |     | v1   | cannot be compared
            version-1 | 1.4 |      | shows no release
            version-1 |     | 0    | shows no release
            """)
    void aCallerCanDemandAReleaseOrALeastOne(String baseline, String exact, String least, String complaint)
            throws VerificationException {
        stage(site, baseline, OLD);
        Receipt receipt = get().awaitSeal().receipt();
        SporfClient.Builder onLine = builder();
        Verifier.Builder offLine = Verifier.builder(site.policy());
        if (exact != null) {
            onLine.release(exact);
            offLine.release(exact);
        }
        if (least != null) {
            onLine.minRelease(least);
            offLine.minRelease(least);
        }
        List<Verifier.Attempt<VerifiedResponse>> attempts = List.of(
                () -> onLine.build().send(server.request("/api").build()).awaitSeal(),
                () -> offLine.build().verify(receipt));

        for (Verifier.Attempt<VerifiedResponse> attempt : attempts) {
            if (complaint == null) {
                assertThat(Verifier.attempt(attempt).state()).isEqualTo(State.SEALED);
            } else {
                assertThatThrownBy(attempt::run)
                        .hasFieldOrPropertyWithValue("reason", Reason.WRONG_RELEASE)
                        .hasMessageContaining(complaint);
            }
        }
    }

    @Test
    void aStaticFileIsHeldToADemand() {
        Verifier verifier = Verifier.builder(Policy.parse(Vectors.text("static/policy.json")))
                .minRelease("1")
                .build();

        assertThat(Vectors.judge(verifier, Vectors.text("static/receipts/file.json")))
                .isEqualTo("wrong-release");
    }

    @Test
    void aBlankDemandIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> builder().release(""));
        assertThatIllegalArgumentException().isThrownBy(() -> builder().minRelease(" "));
    }

    @Test
    void aPolicyIsWrittenInTheLowestVersionThatSaysIt() {
        String second = FuzzSeeds.secondVersion();
        stage(site, "version-1", OLD);

        assertThat(Policy.parse(second).toJson()).isEqualTo(second).contains("\"version\": 2", "\"groups\"");
        assertThat(PolicyReader.read(Policy.parse(second).withAnyOrigin().toJson())
                        .revoked())
                .hasSize(1);
        assertThat(SporfJs.assertAgrees(FuzzSeeds.RECEIPT, second)).contains("\"release\":\"1.5\"");
        assertThat(site.policy().toJson())
                .contains("\"version\": 1", "\"releases\": {")
                .doesNotContain("groups");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | "issuers": [],             | {}                                          | needs "version": 2
            1 | "revoked": [],             | {}                                          | needs "version": 2
            1 |                            | {"ima": {}, "releases": []}                 | needs "version": 2
            1 |                            | {"ima": {"groups": {}}}                     | needs "version": 2
            2 |                            | {"ima": {"releases": {}}}                   | calls these "groups"
            1 |                            | {"ima": {"formerReleases": []}}             | needs "version": 2
            2 |                            | {"ima": {"formerReleases": ["1"]}}          | ima log's groups
            2 | | {"application": {"groups": {"1": {}}, "formerReleases": ["1"]}}        | ima log's groups
            2 |                            | {"releases": [{"name": "1"}]}               | no log is appraised
            2 |                            | {"ima": {}, "releases": [{"name": ""}]}     | expected a name
            2 |                            | {"ima": {}, "releases": [{"name": "1", "pcrs": {}}]}    | unknown field
            2 |                            | {"ima": {}, "releases": [{"name": "1"}, {"name": "1"}]} | has this name
            2 | "revoked": [{"key": "1"}], | {}                                          | hex
            """)
    void bothVerifiersRefuseABadPolicy(int version, String more, String baseline, String complaint) {
        String policy = "{\"version\": %d, %s \"machines\": [], \"baselines\": {\"shop\": %s}}"
                .formatted(version, more == null ? "" : more, baseline);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Policy.parse(policy))
                .withMessageContaining(complaint);
        SporfJs.assertAgrees(FuzzSeeds.RECEIPT, policy);
    }
}
