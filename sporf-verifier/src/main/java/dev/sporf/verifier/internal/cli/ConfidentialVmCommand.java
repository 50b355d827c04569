package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.internal.confidential.HclReport;
import dev.sporf.verifier.internal.confidential.SnpReport;
import dev.sporf.verifier.internal.confidential.VmClaims;
import dev.sporf.verifier.internal.enrolment.Authorities;
import dev.sporf.verifier.internal.enrolment.ConfidentialVmCheck;
import dev.sporf.verifier.internal.enrolment.TpmCheckException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "confidential-vm",
        description = {
            "Check an Azure SEV-SNP confidential VM's report, off-line.",
            "Shows that an attestation key lives in the vTPM inside such a VM. It does not show whose VM that is."
        })
final class ConfidentialVmCommand implements Callable<Integer> {
    private static final int MAX_REPORT_BYTES = 1 << 16;
    private static final String BAD_REPORT = "bad-report";

    @Parameters(paramLabel = "REPORT", description = "From tpm2_nvread -C o 0x01400001, in the VM.")
    Path report = Path.of("");

    @Option(names = "--ak", required = true, paramLabel = "FILE", description = "The attestation key, in PEM.")
    Path key = Path.of("");

    @Option(names = "--cert", required = true, paramLabel = "VCEK", description = "The chip's certificate.")
    List<Path> vceks = new ArrayList<>();

    @Option(names = "--chain", paramLabel = "ASK", description = "AMD's intermediate certificate.")
    List<Path> intermediates = new ArrayList<>();

    @Option(names = "--ca", required = true, paramLabel = "ARK", description = "AMD's root, which is trusted as it is.")
    List<Path> authorities = new ArrayList<>();

    @Mixin
    ConfidentialVmOptions options = new ConfidentialVmOptions();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "When the certificates must be valid, as in 2026-01-31T12:00:00Z. By default, now.")
    @Nullable
    String at;

    @Option(names = "--json", description = "Print the result as one line of JSON.")
    boolean json;

    private final Console console;

    ConfidentialVmCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        AttestationKey attestationKey = Inputs.attestationKey(key);
        ConfidentialVmCheck check = options.check(
                new Authorities(
                        Inputs.certificates("--ca", authorities),
                        Inputs.certificates("--chain", intermediates),
                        time()),
                Inputs.certificates("--cert", vceks));
        Bytes encoded = Bytes.of(Inputs.file("the report", report, MAX_REPORT_BYTES));
        try {
            HclReport parsed = HclReport.parse(encoded);
            VmClaims claims = check.check(parsed);
            if (!claims.attestationKey().equals(attestationKey.encoded())) {
                return console.reject(BAD_REPORT, "the report binds another attestation key than --ak.", json);
            }
            print(attestationKey, parsed.hardware(), claims);
            return Exit.VERIFIED;
        } catch (MalformedException e) {
            return console.reject(Reason.MALFORMED, String.valueOf(e.getMessage()), json);
        } catch (TpmCheckException e) {
            return console.reject(BAD_REPORT, String.valueOf(e.getMessage()), json);
        }
    }

    private Instant time() {
        try {
            return at == null ? Instant.now() : OffsetDateTime.parse(at.strip()).toInstant();
        } catch (DateTimeParseException e) {
            throw new Failure(Exit.USAGE, "--at takes a time such as 2026-01-31T12:00:00Z", e);
        }
    }

    private void print(AttestationKey attestationKey, SnpReport hardware, VmClaims claims) {
        Hash endorsementKey = Sha256.of(claims.endorsementKey().toArray());
        if (json) {
            console.json(new JsonObject()
                    .put("verdict", "verified")
                    .put("machine", attestationKey.machine())
                    .put("endorsementKey", endorsementKey)
                    .put("vmId", claims.vmId().orElse(null))
                    .put("chipId", hardware.chipId().hex())
                    .put("tcb", hardware.tcb().levels())
                    .put("paravisor", hardware.idKeyDigest().hex())
                    .put("measurement", hardware.measurement().hex())
                    .toString());
            return;
        }
        console.out().println("verified: an SEV-SNP confidential VM holds the " + attestationKey);
        console.out().println("endorsement key  " + endorsementKey);
        console.out().println("VM id            " + Text.printable(claims.vmId().orElse("none")));
        console.out().println("chip id          " + hardware.chipId().hex());
        console.out().println("TCB              " + hardware.tcb());
        console.out().println("paravisor        " + hardware.idKeyDigest().hex());
        console.out().println("measurement      " + hardware.measurement().hex());
    }
}
