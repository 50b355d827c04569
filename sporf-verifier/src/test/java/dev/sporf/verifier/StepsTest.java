package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.RunId;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol's six steps. Each receipt is sound but for one thing, so that only one check can refuse it. */
class StepsTest {
    private final ReceiptBuilder receipt = new ReceiptBuilder();
    private final Draft draft = receipt.draft;
    private final Site site = receipt.site;

    @Nested
    class Step1Signature {
        @ParameterizedTest
        @ValueSource(strings = {"signature", "signature-input"})
        void aMissingFieldIsUnsignedAndShowsTheStatus(String field) {
            draft.status(502);
            receipt.rewrite(field, value -> null);
            receipt.assertRejected(Reason.UNSIGNED, "status 502, not verified");
        }

        @ParameterizedTest
        @ValueSource(strings = {"signature", "signature-input"})
        void anotherLabelIsUnsigned(String field) {
            receipt.rewrite(field, value -> "x" + value);
            receipt.assertRejected(Reason.UNSIGNED);
        }

        @ParameterizedTest
        @ValueSource(strings = {";tag=\"sporf-2\"", ";tag=sporf-1", ""})
        void anotherTagIsUnsigned(String tag) {
            draft.parameters = draft.parameters.replace(";tag=\"sporf-1\"", tag);
            receipt.assertRejected(Reason.UNSIGNED);
        }

        @ParameterizedTest
        @CsvSource(
                delimiter = '|',
                value = {
                    ";created=|;made=",
                    ";created=|;created=@",
                    ";keyid=|;kid=",
                    "keyid=\"|keyid=\"../",
                    ".7\"|.\"",
                    "(|(\"@status\" ",
                    "(|(status ",
                    ")|"
                })
        void aBrokenInputIsMalformed(String old, String replacement) {
            receipt.rewrite("signature-input", value -> value.replace(old, replacement == null ? "" : replacement));
            receipt.assertRejected(Reason.MALFORMED, "Signature-Input");
        }

        @ParameterizedTest
        @ValueSource(strings = {"sporf=\"text\"", "sporf=(:AA==:)", "sporf=:!:"})
        void aSignatureThatIsNotBytesIsMalformed(String field) {
            receipt.rewrite("signature", value -> field);
            receipt.assertRejected(Reason.MALFORMED);
        }

        @Test
        void theInputIsSignedInItsCanonicalForm() throws Exception {
            receipt.rewrite(
                    "signature-input",
                    value -> "cdn=(), " + value.replace("\" \"", "\"  \"").replace(";req", "; req=?1"));
            receipt.assertSealed();
        }

        @Test
        void furtherParametersAreSignedAndAlgIsOptional() throws Exception {
            draft.parameters = ";later=1.5;flag" + draft.parameters.replace(";alg=\"ecdsa-p256-sha256\"", "");
            receipt.assertSealed();
        }
    }

    @Nested
    class Step2Coverage {
        static List<String> required() {
            return List.of(
                    "\"@status\"",
                    "\"@method\";req",
                    "\"@authority\";req",
                    "\"@path\";req",
                    "\"@query\";req",
                    "\"unencoded-digest\"",
                    "\"content-type\"",
                    "\"content-disposition\"",
                    "\"location\"",
                    "\"sporf-subject\"",
                    "\"sporf-nonce\";req",
                    "\"content-digest\";req",
                    "\"content-type\";req");
        }

        @BeforeEach
        void haveEveryField() {
            draft.field("content-disposition", "inline").field("location", "").field("sporf-subject", "ada");
            draft.requestField("content-digest", "sha-256=:AA==:").requestField("content-type", "text/csv");
        }

        @ParameterizedTest
        @MethodSource("required")
        void eachIsRequired(String component) {
            draft.covered.remove(component);
            receipt.assertRejected(Reason.NOT_COVERED, component);
        }

        @Test
        void aComponentWithAnotherParameterDoesNotCount() {
            draft.covered.put("\"content-type\";sf", draft.covered.remove("\"content-type\""));
            receipt.assertRejected(Reason.NOT_COVERED);
        }

        @Test
        void aRequestsTypeIsRequiredOnlyWithItsDigest() throws Exception {
            draft.requestFields.remove("content-digest");
            draft.covered.keySet().removeAll(Set.of("\"content-digest\";req", "\"content-type\";req"));
            receipt.assertSealed();
        }

        @Test
        void anyOrderWillDo() throws Exception {
            Map<String, String> sorted = new TreeMap<>(draft.covered).descendingMap();
            draft.covered.clear();
            draft.covered.putAll(sorted);
            receipt.assertSealed();
        }

        @Test
        void onlyCoveredFieldsAreShown() throws Exception {
            draft.field("etag", "\"1\"").requestField("accept", "*/*");
            draft.responseFields.put("x-injected", "1");
            draft.requestFields.put("etag", "2");
            VerifiedResponse response = receipt.verify();
            assertThat(response.fields()).containsEntry("etag", "\"1\"").doesNotContainKeys("x-injected", "signature");
            assertThat(response.requestFields()).containsEntry("accept", "*/*").doesNotContainKey("etag");
        }
    }

    @Nested
    class Step3Digest {
        @Test
        void anotherBodyIsAMismatch() {
            draft.body = new byte[0];
            receipt.assertRejected(Reason.DIGEST_MISMATCH);
        }

        @ParameterizedTest
        @ValueSource(strings = {"", "sha-512=:AA==:", "sha-256=:AA==:"})
        void aFieldWithoutTheSha256IsAMismatch(String field) {
            draft.field("unencoded-digest", field);
            receipt.assertRejected(Reason.DIGEST_MISMATCH);
        }

        @Test
        void aFieldThatDoesNotParseIsMalformed() {
            draft.field("unencoded-digest", "sha-256=:");
            receipt.assertRejected(Reason.MALFORMED, "Unencoded-Digest");
        }

        @Test
        void otherDigestsMayStandBesideIt() throws Exception {
            draft.field("unencoded-digest", "sha-512=:AA==:, " + draft.responseFields.get("unencoded-digest"));
            receipt.assertSealed();
        }

        @ParameterizedTest
        @CsvSource({"HEAD,200", "GET,204", "POST,205"})
        void someResponsesHaveNoDigest(String method, int status) throws Exception {
            draft.method(method).status(status).noBody();
            receipt.assertSealed();
        }

        @ParameterizedTest
        @CsvSource({"HEAD,200", "GET,204", "POST,205"})
        void thoseMayHaveNoBodyEvenWithADigest(String method, int status) {
            draft.method(method).status(status);
            receipt.assertRejected(Reason.DIGEST_MISMATCH);
        }
    }

    @Nested
    class Step4Key {
        @ParameterizedTest
        @CsvSource({"http://shop.example", "https://shop.example:8443", "https://example"})
        void aMachineSpeaksOnlyForItsOrigins(String origin) {
            site.webMachine.put("origins", List.of(origin));
            receipt.assertRejected(Reason.WRONG_ORIGIN, "https://shop.example");
        }

        @Test
        void anOriginIsComparedInLowerCaseWithoutItsDefaultPort() throws Exception {
            site.webMachine.put("origins", List.of("https://shop.example"));
            receipt.url = "HTTPS://Shop.Example:443/api/balance?account=7";
            receipt.assertSealed();
        }

        @Test
        void theKeyMustBeListedUnderItsId() {
            receipt.key = site.key(8);
            receipt.assertRejected(Reason.NOT_INCLUDED);
        }

        @ParameterizedTest
        @ValueSource(longs = {0, 2, 1L << 53})
        void itsPathMustHold(long index) {
            receipt.onKeyProof = proof -> new KeyProof(
                    proof.epoch(),
                    List.of(new KeyProof.Key(
                            receipt.key,
                            new Inclusion(index, proof.keys().get(0).inclusion().path()))));
            receipt.assertRejected(Reason.NOT_INCLUDED);
        }

        @Test
        void itsSchemeMustBeAllowed() {
            site.schemes.set(0, "ed25519");
            receipt.assertRejected(Reason.SCHEME_NOT_ALLOWED, "ecdsa-p256-sha256");
        }

        @Test
        void itsEpochMustBeFresh() {
            site.time = Site.NOW.minusMillis(30_001);
            receipt.beforeSeal = () -> site.time = Site.NOW;
            receipt.assertRejected(Reason.STALE);
        }

        @ParameterizedTest
        @ValueSource(longs = {1798200000000L - 30_000, 1798200000000L + 86_400_000})
        void anEpochOfExactlyTheMaximumAgeOrFromLaterIsFine(long unixMillis) throws Exception {
            site.time = Instant.ofEpochMilli(unixMillis);
            receipt.assertSealed();
        }

        @Test
        void aKeyProofFromTheFutureIsStale() {
            site.time = Instant.now().plus(Duration.ofDays(365));
            receipt.sealed = false;
            receipt.assertRejected(Reason.STALE, "epoch");
        }

        @Test
        void aSealFromTheFutureIsStale() {
            receipt.beforeSeal = () -> site.time = Instant.now().plus(Duration.ofDays(365));
            receipt.assertRejected(Reason.STALE, "epoch");
        }

        @Test
        void aKeyIdOnlyLocatesTheProof() throws Exception {
            String id = "0".repeat(32) + ".00" + "9".repeat(30);
            draft.parameters = draft.parameters.replace(receipt.key.id(), id);
            receipt.key = new KeyLeaf(id, receipt.key.alg(), receipt.key.publicKey(), 1L << 53);
            receipt.rewrite("x-attest-url", value -> null);
            receipt.assertSealed();
        }
    }

    @Nested
    class Step5Signature {
        @ParameterizedTest
        @CsvSource(
                delimiter = ' ',
                value = {
                    "https://shop.example shop.example / ?",
                    "http://shop.example:80?a shop.example / ?a",
                    "https://shop.example:80/? shop.example:80 / ?",
                    "https://shop.example:/a#b?c shop.example /a ?",
                    "https://ada:p@ss@SHOP.example:8443/A@b shop.example:8443 /A@b ?",
                    "http://[::FFFF:1]:8080/a [::ffff:1]:8080 /a ?",
                    "https://my_host//a/../%2f%7E;v=1?q=%zz|{}^+?/ my_host //a/../%2f%7E;v=1 ?q=%zz|{}^+?/"
                })
        void theTargetIsTakenAsItWentOnTheWire(String url, String authority, String path, String query)
                throws Exception {
            receipt.url = url;
            draft.target(authority, path, query);
            receipt.assertSealed();
        }

        @Test
        void aBadSignatureShowsTheHostAndPath() {
            receipt.url = "https://proxy.example/shop/api/balance?account=7";
            receipt.assertRejected(Reason.BAD_SIGNATURE, "proxy.example", "/shop/api/balance", "sporf.public-url");
        }

        @ParameterizedTest
        @ValueSource(booleans = {true, false})
        void aHeadThatWasTurnedIntoAGetIsNamed(boolean hasNonce) {
            if (!hasNonce) {
                draft.requestFields.clear();
                draft.covered.remove("\"sporf-nonce\";req");
            }
            draft.method = "HEAD";
            draft.body = new byte[0];
            receipt.assertRejected(Reason.BAD_SIGNATURE, "turned this HEAD into a GET");
        }

        @Test
        void anotherFaultOfAHeadIsNotBlamedOnThat() {
            draft.method("HEAD").noBody();
            receipt.url = "https://shop.example/other";
            receipt.assertRejected(Reason.BAD_SIGNATURE, "sporf.public-url");
        }

        @Test
        void anAnswerToARequestWithoutANonceIsNamed() {
            draft.covered.remove("\"sporf-nonce\";req");
            receipt.assertRejected(Reason.NOT_COVERED, "without a nonce");
        }

        @Test
        void aStatedAlgMustBeTheKeys() {
            draft.parameters = draft.parameters.replace("ecdsa-p256-sha256", "ed25519");
            receipt.assertRejected(Reason.BAD_SIGNATURE, "alg");
        }

        @ParameterizedTest
        @ValueSource(ints = {0, 63, 65})
        void aSignatureHasExactly64Bytes(int length) {
            receipt.rewrite("signature", value -> {
                byte[] bytes = Base64.getDecoder().decode(value.split(":", -1)[1]);
                return "sporf=:" + Bytes.of(Arrays.copyOf(bytes, length)) + ":";
            });
            receipt.assertRejected(Reason.BAD_SIGNATURE);
        }

        @ParameterizedTest
        @CsvSource({
            "\"@scheme\";req,https",
            "\"@method\",GET",
            "\"@status\";req,200",
            "\"sporf-nonce\";req;bs,0123456789abcdef",
            "\"sporf-nonce\";req=?0,0123456789abcdef",
            "\"Content-Type\",text/plain",
            "\"etag\",''"
        })
        void whatIsUnknownOrAbsentCannotBeChecked(String component, String value) {
            draft.covered.put(component, value);
            receipt.assertRejected(Reason.BAD_SIGNATURE, "cannot be checked", component);
        }

        @Test
        void aFieldCannotStandInForADerivedComponent() {
            draft.field("@other", "1");
            receipt.assertRejected(Reason.BAD_SIGNATURE, "cannot be checked");
        }

        @ParameterizedTest
        @ValueSource(strings = {"a\nb", "a\rb", "a\n", "\u0100"})
        void norCanAValueThatHttpCannotCarry(String value) {
            draft.field("x-note", value);
            receipt.assertRejected(Reason.BAD_SIGNATURE, "cannot be checked");
        }

        @Test
        void aValueIsItsLatin1BytesWithoutOuterBlanks() throws Exception {
            draft.field("content-disposition", "inline; filename=\"caf\u00e9\"");
            receipt.rewrite("content-disposition", value -> " \t" + value + " ");
            receipt.assertSealed();
        }

        @Test
        void anAllowedSchemeThatIsUnknownCannotBeChecked() {
            site.schemes.add("later");
            draft.parameters = draft.parameters.replace("ecdsa-p256-sha256", "later");
            receipt.key = new KeyLeaf(receipt.key.id(), "later", receipt.key.publicKey(), receipt.key.notAfter());
            receipt.assertRejected(Reason.BAD_SIGNATURE, "later");
        }

        @ParameterizedTest
        @ValueSource(strings = {"off the curve", "compressed", "hybrid", "empty"})
        void norCanAnInvalidKey(String form) {
            byte[] point = receipt.key.publicKey().toArray();
            int parity = point[64] & 1;
            switch (form) {
                case "off the curve" -> point[64] ^= 1;
                case "hybrid" -> point[0] = (byte) (6 + parity);
                case "compressed" -> {
                    point = Arrays.copyOf(point, 33);
                    point[0] = (byte) (2 + parity);
                }
                default -> point = new byte[0];
            }
            receipt.key = new KeyLeaf(receipt.key.id(), receipt.key.alg(), Bytes.of(point), receipt.key.notAfter());
            receipt.assertRejected(Reason.BAD_SIGNATURE, "key is invalid");
        }

        @Test
        void aKeyCountsUpToItsEnd() throws Exception {
            endKeyAt(Site.NOW);
            receipt.assertSealed();
        }

        @Test
        void aKeyPastItsEndIsStale() {
            endKeyAt(Site.NOW.minusSeconds(1));
            receipt.assertRejected(Reason.STALE);
        }

        @Test
        void theSubjectIsDecodedAndAPlusStays() throws Exception {
            draft.field("sporf-subject", "Zo%c3%AB+a%20b");
            receipt.subject = "Zo\u00eb+a b";
            assertThat(receipt.verify().subject()).contains(receipt.subject);
        }

        @Test
        void anotherSubjectIsWrong() {
            draft.field("sporf-subject", "Ada");
            receipt.subject = "ada";
            receipt.assertRejected(Reason.WRONG_SUBJECT, "\"Ada\"", "\"ada\"");
        }

        @Test
        void noSubjectIsWrongToo() {
            receipt.subject = "";
            receipt.assertRejected(Reason.WRONG_SUBJECT, "no one");
        }

        @Test
        void aSubjectThatDoesNotDecodeIsMalformed() {
            draft.field("sporf-subject", "%ff");
            receipt.subject = "\ufffd";
            receipt.assertRejected(Reason.MALFORMED, "Sporf-Subject");
        }

        private void endKeyAt(Instant end) {
            receipt.key =
                    new KeyLeaf(receipt.key.id(), receipt.key.alg(), receipt.key.publicKey(), end.getEpochSecond());
        }
    }

    @Nested
    class Step6Seal {
        @Test
        void withoutOneTheResponseStaysProvisional() throws Exception {
            receipt.sealed = false;
            VerifiedResponse response = receipt.verify();
            assertThat(response.state()).isEqualTo(State.PROVISIONAL);
            assertThatThrownBy(response::awaitSeal).isInstanceOf(UnavailableException.class);
        }

        @Test
        void itMustBeFromTheSameMachine() {
            Host other = new Host();
            site.machines.add(Site.machine("web-2", "web", other, "shop"));
            receipt.beforeSeal = () -> site.web.key = other.key;
            receipt.assertRejected(Reason.WRONG_RUN, "web-2");
        }

        @Test
        void itMustBeFromTheSameRun() {
            receipt.beforeSeal = () -> site.web.run = RunId.random();
            receipt.assertRejected(Reason.WRONG_RUN, "another run");
        }

        @Test
        void theTpmMustNotHaveBeenReset() {
            receipt.beforeSeal = () -> site.web.resetCount++;
            receipt.assertRejected(Reason.WRONG_RUN, "another boot");
        }

        @Test
        void theTpmMustNotHaveBeenRestarted() {
            receipt.beforeSeal = () -> site.web.restartCount++;
            receipt.assertRejected(Reason.WRONG_RUN, "another boot");
        }

        @Test
        void itsEpochMustBeFresh() {
            receipt.beforeSeal = () -> site.time = Site.NOW.minusSeconds(31);
            receipt.assertRejected(Reason.STALE);
        }

        @Test
        void aPathMustHold() {
            receipt.onSeal = seal -> site.seal(List.of(0L, 1L));
            receipt.assertRejected(Reason.NOT_INCLUDED);
        }

        @Test
        void anyListedPathWillDo() throws Exception {
            receipt.onSeal = seal -> site.seal(List.of(0L, 2L, 1L));
            receipt.assertSealed();
        }

        @Test
        void theVerdictHasTheSealsTimeAndTheWeakestRootOfAll() throws Exception {
            Host other = new Host();
            site.machines.add(Site.machine("clock-2", "time", other, "clock").put("root", "software"));
            receipt.beforeSeal = () -> {
                site.clock.key = other.key;
                site.time = Site.NOW.plusMillis(50);
            };
            VerifiedResponse response = receipt.verify();
            assertThat(response.root()).isEqualTo(TrustRoot.SOFTWARE);
            assertThat(response.attestedAt()).isEqualTo(site.time);
        }
    }

    @Nested
    class Order {
        @Test
        void aKeyProofIsNotReadBeforeStep4() {
            draft.body = new byte[1];
            receipt.onReceipt = json -> json.put("keyProof", 1);
            receipt.assertRejected(Reason.DIGEST_MISMATCH);
        }

        @Test
        void aComponentIsNotResolvedBeforeStep5() {
            draft.covered.put("\"@unknown\"", "1");
            site.schemes.set(0, "ed25519");
            receipt.assertRejected(Reason.SCHEME_NOT_ALLOWED);
        }

        @Test
        void aSealIsNotReadBeforeStep6() {
            receipt.subject = "ada";
            receipt.onReceipt = json -> json.put("seal", 1);
            receipt.assertRejected(Reason.WRONG_SUBJECT);
        }

        @Test
        void aSealThatIsSuppliedIsNeverSkipped() {
            receipt.onReceipt = json -> json.put("seal", null);
            receipt.assertRejected(Reason.MALFORMED, "seal");
        }

        @Test
        void aLogIsNotReadBeforeThePcrsPass() {
            site.web.pcrs.clear();
            receipt.onReceipt = json -> json.put("measurements", 1);
            receipt.assertRejected(Reason.PCR_NOT_ALLOWED);
        }

        @Test
        void theWebServerComesBeforeTheClockAndTheAge() {
            site.web.ima.add(Host.entry("/bin/sh"));
            site.machines.remove(site.clockMachine);
            site.time = Instant.EPOCH;
            receipt.assertRejected(Reason.MEASUREMENT_NOT_ALLOWED);
        }
    }
}
