package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.confidential.HclReport;
import dev.sporf.verifier.internal.confidential.SnpReport;
import dev.sporf.verifier.internal.confidential.Tcb;
import dev.sporf.verifier.internal.confidential.Vcek;
import dev.sporf.verifier.internal.confidential.VmClaims;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;

/**
 * Shows that a vTPM lives inside some SEV-SNP guest, under a known paravisor. It does not show which guest, or when:
 * the caller compares a key in the claims with one that it knows.
 *
 * @param vceks the certificates of the chips that may have signed
 * @param paravisors the digests of the keys that may have signed the paravisor
 */
public record ConfidentialVmCheck(
        Authorities authorities, List<X509Certificate> vceks, List<Bytes> paravisors, Tcb minimum) {
    /** As seen in reports from Azure's Milan and Genoa hosts. Microsoft has not confirmed it. */
    public static final Bytes AZURE_PARAVISOR = Bytes.of(HexFormat.of()
            .parseHex("942fd93ebde6ea7a96efadeafc60f1c6b3d10e703b1dafd7"
                    + "555b92f7f3d32d0e006767648cba5b102af3d65756af4177"));

    /** The claims, once they can be believed. Throws {@link MalformedException} if they then do not parse. */
    public VmClaims check(HclReport report) throws TpmCheckException {
        checkChip(report.hardware());
        checkGuest(report.hardware());
        return report.boundClaims()
                .orElseThrow(() -> new TpmCheckException("the report's claims are not those that the chip signed."));
    }

    private void checkChip(SnpReport report) throws TpmCheckException {
        String needed = "the chip " + report.chipId().hex() + " at the TCB " + report.tcb();
        Vcek vcek = vceks.stream()
                .filter(certificate -> report.isSignedBy(certificate.getPublicKey()))
                .findFirst()
                .map(Vcek::new)
                .orElseThrow(() -> new TpmCheckException("the report's signature is not from a VCEK that was"
                        + " given. Either the report was changed, or it needs the VCEK of " + needed + "."));
        authorities.check(vcek.certificate(), "the VCEK");
        require(vcek.isForChip(report.chipId()), "the VCEK is for another chip than the report, which names " + needed);
        // Else firmware with a known hole could claim to be the one that mends it.
        require(vcek.isFor(report.tcb()), "the VCEK is for another TCB than the report, which names " + needed);
        require(report.tcb().meets(minimum), "the TCB is " + report.tcb() + ", which is below --min-tcb " + minimum);
        require(
                report.launchTcb().meets(minimum),
                "the VM was launched under the TCB " + report.launchTcb() + ", which is below --min-tcb " + minimum
                        + ". Stop the VM and start it again");
    }

    private void checkGuest(SnpReport report) throws TpmCheckException {
        require(!report.allowsDebugging(), "the VM allows debugging, so the hypervisor can read its memory");
        require(!report.allowsMigrationAgent(), "the VM allows a migration agent, which can export its memory");
        // The guest's own kernel, or the owner of any SEV-SNP machine, can have a chip sign claims of their choice.
        require(report.vmpl() == 0, "the report is for VMPL " + report.vmpl() + ", and the paravisor runs at VMPL 0");
        require(
                paravisors.contains(report.idKeyDigest()),
                "the VM's paravisor is not a pinned one: its ID key has the digest "
                        + report.idKeyDigest().hex() + ". Give that as --paravisor only if you know whose key it is");
    }

    private static void require(boolean holds, String otherwise) throws TpmCheckException {
        if (!holds) {
            throw new TpmCheckException(otherwise + ".");
        }
    }
}
