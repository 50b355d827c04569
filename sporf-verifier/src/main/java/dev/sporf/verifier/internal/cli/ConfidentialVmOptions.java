package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.confidential.SnpReport;
import dev.sporf.verifier.internal.confidential.Tcb;
import dev.sporf.verifier.internal.enrolment.Authorities;
import dev.sporf.verifier.internal.enrolment.ConfidentialVmCheck;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a confidential VM's report must show, beyond what every one must. */
final class ConfidentialVmOptions {
    @Option(
            names = "--paravisor",
            paramLabel = "HEX",
            description = "The digest of an ID key that may sign the paravisor, in place of Azure's. Repeatable.")
    List<String> paravisors = new ArrayList<>();

    @Option(
            names = "--min-tcb",
            paramLabel = "LEVELS",
            description = "The oldest firmware to accept, as in bootloader=4,snp=24,microcode=219. By default, any.")
    @Nullable
    String minimum;

    boolean areGiven() {
        return !paravisors.isEmpty() || minimum != null;
    }

    ConfidentialVmCheck check(Authorities authorities, List<X509Certificate> vceks) {
        List<Bytes> pins = paravisors.isEmpty()
                ? List.of(ConfidentialVmCheck.AZURE_PARAVISOR)
                : paravisors.stream().map(ConfidentialVmOptions::pin).toList();
        try {
            return new ConfidentialVmCheck(authorities, vceks, pins, minimum == null ? Tcb.ANY : Tcb.parse(minimum));
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "--min-tcb: " + e.getMessage(), e);
        }
    }

    private static Bytes pin(String text) {
        String hex = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^0x", "");
        if (hex.matches("0+")) {
            throw Failure.usage("--paravisor is all zeros, which every VM without an ID key reports, and pins nothing");
        }
        try {
            return Bytes.of(Text.parseHex(hex, SnpReport.DIGEST_BYTES));
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "--paravisor takes the 96 hex digits of a report's ID_KEY_DIGEST", e);
        }
    }
}
