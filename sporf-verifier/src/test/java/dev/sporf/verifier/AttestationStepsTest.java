package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol's four steps for an attestation. */
class AttestationStepsTest {
    private final ReceiptBuilder receipt = new ReceiptBuilder();
    private final Site site = receipt.site;
    private final Host web = site.web;

    @Nested
    class Step1Machine {
        @Test
        void aWebServerMustBeEnrolledAsOne() {
            site.webMachine.put("role", "time");
            receipt.assertRejected(Reason.UNKNOWN_MACHINE, "no web machine");
        }

        @Test
        void aWebServerCannotBeItsOwnClock() {
            site.clock.key = web.key;
            receipt.assertRejected(Reason.UNKNOWN_MACHINE, "no time machine");
        }
    }

    @Nested
    class Step2Quote {
        @Test
        void itBindsTheTreesSize() {
            changeEpoch(epoch -> new Epoch(1L << 53, epoch.root(), epoch.time(), epoch.attestation()));
            receipt.assertRejected(Reason.BAD_QUOTE, "web-1");
        }

        @Test
        void theTimesQuoteBindsTheTime() {
            changeEpoch(epoch -> {
                AttestedTime time = epoch.time();
                AttestedTime later = new AttestedTime(time.unixMillis() + 1, 0, time.root(), time.attestation());
                return new Epoch(epoch.size(), epoch.root(), later, epoch.attestation());
            });
            receipt.assertRejected(Reason.BAD_QUOTE, "clock-1");
        }

        private void changeEpoch(UnaryOperator<Epoch> change) {
            receipt.onKeyProof = proof -> new KeyProof(change.apply(proof.epoch()), proof.keys());
        }
    }

    @Nested
    class Step3Pcrs {
        @Test
        void aPinnedPcrMustBeQuoted() {
            web.pcrs.remove(7);
            receipt.assertRejected(Reason.PCR_NOT_ALLOWED, "PCR 7 is not quoted");
        }

        @Test
        void aPinnedPcrMustHaveAListedValue() {
            web.pcrs.put(7, Hash.ZERO);
            receipt.assertRejected(Reason.PCR_NOT_ALLOWED, "PCR 7 is " + Hash.ZERO);
        }
    }

    @Nested
    class Step4Logs {
        @Test
        void aHostWithoutImaDoesNotMeetAnImaBaseline() {
            web.hasIma = false;
            receipt.assertRejected(Reason.LOG_MISMATCH, "sporf.ima.log");
        }

        @Test
        void pcr10MustBeQuoted() {
            web.quotesPcr10 = false;
            receipt.assertRejected(Reason.LOG_MISMATCH, "PCR 10");
        }

        @Test
        void anEmptyLogIsAMismatchThoughItReplays() {
            web.application.clear();
            receipt.assertRejected(Reason.LOG_MISMATCH, "no entries");
        }

        @ParameterizedTest
        @ValueSource(longs = {2, (1L << 32) + 1, 1L << 53})
        void theLogMustHaveAsManyEntriesAsAreCounted(long count) {
            web.claimedImaCount = OptionalLong.of(count);
            receipt.assertRejected(Reason.LOG_MISMATCH, "1 were supplied");
        }

        @Test
        void aSmallerCountCannotHideAnEntry() {
            web.ima.add(Host.entry("/bin/sh"));
            web.claimedImaCount = OptionalLong.of(1);
            receipt.assertRejected(Reason.LOG_MISMATCH, "do not replay");
        }

        @Test
        void anEntryThatIsCutShortIsMalformed() {
            receipt.supplyIma(Arrays.copyOf(Host.encode(web.ima), 40));
            receipt.assertRejected(Reason.MALFORMED, "cut short");
        }

        @Test
        void whatFollowsTheCountIsIgnored() throws Exception {
            receipt.supplyIma(new Encoder()
                    .raw(Host.encode(web.ima))
                    .raw(Host.entry("/bin/sh").bytes())
                    .u8(1)
                    .toArray());
            receipt.assertSealed();
        }

        @Test
        void aRefusalNamesTheEntryAndItsDigest() {
            web.application.add(Host.entry("agent\u001b.jar"));
            receipt.assertRejected(
                    Reason.MEASUREMENT_NOT_ALLOWED, "agent\\u001b.jar", "sha256:" + Host.hash("agent\u001b.jar"));
        }

        @Test
        void theClocksLogsAreAppraisedToo() {
            site.clock.application.add(Host.entry("agent.jar"));
            receipt.assertRejected(Reason.MEASUREMENT_NOT_ALLOWED, "clock-1");
        }

        @Test
        void theSealCoversWhatRanSinceTheKeyProof() {
            receipt.beforeSeal = () -> web.ima.add(Host.entry("/bin/sh"));
            receipt.assertRejected(Reason.MEASUREMENT_NOT_ALLOWED, "/bin/sh");
        }

        @Test
        void anExcludeDoesNotAllowAViolation() {
            web.ima.add(Host.violation("/var/log/a"));
            receipt.assertRejected(Reason.MEASUREMENT_NOT_ALLOWED, "allowViolations");
        }

        @Test
        void allowViolationsDoes() throws Exception {
            site.imaBaseline.put("allowViolations", true);
            web.ima.add(Host.violation("/bin/sh"));
            receipt.assertSealed();
        }

        @Test
        void aViolationDoesNotSupplyARequiredName() {
            site.imaBaseline.put("allowViolations", true).put("required", List.of("/var/a"));
            web.ima.add(Host.violation("/var/a"));
            receipt.assertRejected(Reason.MEASUREMENT_MISSING, "/var/a");
        }

        @Test
        void norDoesAnEntryAfterTheCount() {
            site.imaBaseline.put("required", List.of("/var/a"));
            receipt.beforeSeal = () -> web.ima.add(Host.entry("/var/a"));
            receipt.assertRejected(Reason.MEASUREMENT_MISSING);
        }

        @Test
        void imaComesBeforeTheApplicationLog() {
            site.imaBaseline.put("required", List.of("/var/a"));
            web.application.add(Host.entry("agent.jar"));
            receipt.assertRejected(Reason.MEASUREMENT_MISSING);
        }

        @Test
        void aLogThatTheBaselineDoesNotNameIsNotAppraised() throws Exception {
            site.webBaseline = new JsonObject().put("application", Site.allowing("shop.jar"));
            receipt.supplyIma(new byte[3]);
            assertThat(receipt.verify().measured()).isEqualTo(Measured.SELF);
        }

        @Test
        void withNoLogNamedNothingIsMeasured() throws Exception {
            site.webBaseline = new JsonObject();
            assertThat(receipt.verify().measured()).isEqualTo(Measured.NONE);
        }
    }
}
