package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReplay;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.appraisal.Appraisal;
import dev.sporf.verifier.internal.appraisal.AppraisedLog;
import dev.sporf.verifier.internal.appraisal.BootCheck;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.appraisal.LogCheck;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What follows the first finding, which a verifier never asks for. */
class AppraisalTest {
    private final Site site = new Site();
    private final Host web = site.web;

    @Test
    void findingsComeInTheProtocolsOrder() {
        site.imaBaseline.put("required", List.of("/var/a"));
        web.pcrs.put(7, Hash.ZERO);
        web.ima.addAll(List.of(Host.entry("/bin/a"), Host.entry("/var/b"), Host.violation("/bin/c")));
        web.application.add(Host.entry("agent.jar"));

        assertThat(findings(site.keyProof().epoch()))
                .hasExactlyElementsOfTypes(
                        Finding.Pcr.class,
                        Finding.Entry.class,
                        Finding.Violation.class,
                        Finding.Missing.class,
                        Finding.Entry.class);
    }

    @Test
    void entriesAfterTheCountAreNotJudged() {
        web.ima.addAll(List.of(Host.entry("/bin/a"), Host.entry("/bin/b")));
        Epoch epoch = site.keyProof().epoch();
        web.ima.add(Host.entry("/bin/c"));

        assertThat(findings(epoch))
                .map(finding -> ((Finding.Entry) finding).name())
                .containsExactly("/bin/a", "/bin/b");
    }

    @Test
    void norAreThoseOfALogThatWasNotQuoted() {
        Epoch epoch = site.keyProof().epoch();
        web.ima.set(0, Host.entry("/bin/a"));

        assertThat(findings(epoch)).hasExactlyElementsOfTypes(Finding.LogMismatch.class);
    }

    @Test
    void nothingFollowsABadQuote() {
        web.pcrs.put(7, Hash.ZERO);
        web.ima.add(Host.entry("/bin/a"));
        Epoch epoch = site.keyProof().epoch();

        assertThat(findings(new Epoch(epoch.size() + 1, epoch.root(), epoch.time(), epoch.attestation())))
                .hasExactlyElementsOfTypes(Finding.BadQuote.class);
    }

    /** With the logs as they are now, extended an entry at a time. */
    private List<Finding> findings(Epoch epoch) {
        Appraisal appraisal = Appraisal.of(site.policy().document(), Role.WEB, epoch);
        List<Finding> findings = new ArrayList<>(appraisal.findings());
        for (LogCheck check : appraisal.logs()) {
            AppraisedLog log = check.appraise(LogReplay.EMPTY);
            List<LogEntry> entries = switch (check.claim().name()) {
                case BOOT -> List.of();
                case IMA -> web.ima;
                case APPLICATION -> web.application;
            };
            for (LogEntry entry : entries) {
                log = log.extendedTo(log.replay().plus(entry.bytes(), Long.MAX_VALUE));
            }
            findings.addAll(check.findings(log, BootCheck.Result.UNCHECKED).toList());
        }
        return findings;
    }
}
