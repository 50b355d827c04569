package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.enrolment.Authorities;
import dev.sporf.verifier.internal.enrolment.CloudKey;
import dev.sporf.verifier.internal.enrolment.ConfidentialVmCheck;
import dev.sporf.verifier.internal.enrolment.NamedTpm;
import dev.sporf.verifier.internal.enrolment.Surveys;
import dev.sporf.verifier.internal.enrolment.TpmCheck;
import dev.sporf.verifier.internal.enrolment.TpmCheckException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options with which an enrolment earns the root {@code tpm} or {@code confidential-vm}. */
final class TpmOptions {
    private static final int MAX_KEY_FILE_BYTES = 1 << 20;

    @Option(
            names = "--ek",
            paramLabel = "FINGERPRINT",
            description = "The SHA-256 fingerprint of the server's endorsement key, read on the host itself."
                    + " One for each URL, in their order.")
    List<String> fingerprints = new ArrayList<>();

    @Option(
            names = "--ek-pub",
            paramLabel = "FILE",
            description = "In place of --ek and --ca: the endorsement key as the cloud's API gave it, never as the"
                    + " server did. One for each URL, in their order.")
    List<Path> cloudKeys = new ArrayList<>();

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "Authorities that are trusted to certify TPMs or VCEKs, in PEM or DER. Repeatable.")
    List<Path> authorities = new ArrayList<>();

    @Option(
            names = "--chain",
            paramLabel = "FILE",
            description = "Intermediate certificates, which are trusted only if they lead to a --ca. Repeatable.")
    List<Path> intermediates = new ArrayList<>();

    @Option(
            names = "--time-url",
            paramLabel = "URL",
            description = "Where a time server is. A standby is enrolled only if it is named. Repeatable.")
    List<String> timeUrls = new ArrayList<>();

    @Option(names = "--time-ek", paramLabel = "FINGERPRINT", description = "As --ek, for each --time-url.")
    List<String> timeFingerprints = new ArrayList<>();

    @Option(names = "--time-ek-pub", paramLabel = "FILE", description = "As --ek-pub, for each --time-url.")
    List<Path> timeCloudKeys = new ArrayList<>();

    @Option(
            names = "--ek-cert",
            paramLabel = "FILE",
            description = "An endorsement key's certificate, for a TPM that stores none. Repeatable.")
    List<Path> endorsementCertificates = new ArrayList<>();

    @Option(
            names = "--ak-cert",
            paramLabel = "FILE",
            description = "A certificate for an attestation key itself, in place of --ek or --time-ek. Repeatable.")
    List<Path> attestationCertificates = new ArrayList<>();

    @Option(
            names = "--vcek",
            paramLabel = "FILE",
            description = "AMD's certificate for the host's processor. Each server must then be an Azure SEV-SNP"
                    + " confidential VM whose report binds its --ek. Repeatable.")
    List<Path> vceks = new ArrayList<>();

    @Option(names = "--time-vcek", paramLabel = "FILE", description = "As --vcek, for each --time-ek.")
    List<Path> timeVceks = new ArrayList<>();

    @Mixin
    ConfidentialVmOptions vmOptions = new ConfidentialVmOptions();

    /** What the options ask for, with their files read. */
    record Plan(
            TpmCheck tpmCheck,
            List<NamedTpm> webs,
            List<NamedTpm> times,
            List<ProofClient> timeServers,
            List<X509Certificate> keys) {
        Surveys certify(Surveys uncertified) throws FetchException, TpmCheckException {
            Surveys fleet = uncertified;
            for (int i = 0; i < webs.size(); i++) {
                fleet = tpmCheck.webServer(fleet, uncertified.surveys().get(i), webs.get(i));
            }
            for (NamedTpm time : times) {
                fleet = tpmCheck.timeServer(fleet, time);
            }
            for (ProofClient server : timeServers) {
                fleet = tpmCheck.timeServerAt(fleet, server);
            }
            for (X509Certificate certificate : keys) {
                fleet = tpmCheck.byCertificate(fleet, certificate);
            }
            return fleet;
        }
    }

    /** Checks the options before any server is asked. */
    Plan plan(List<ProofClient> servers, boolean balanced, PuzzleSolver puzzles) {
        checkVmUsage();
        checkUsage();
        int named = fingerprints.size() + cloudKeys.size();
        if (named > 0 && (balanced || named != servers.size())) {
            throw Failure.usage((cloudKeys.isEmpty() ? "--ek" : "--ek-pub")
                    + " needs each machine's own URL: give one for each URL, and no --machines");
        }
        Authorities trusted = new Authorities(
                Inputs.certificates("--ca", authorities), Inputs.certificates("--chain", intermediates), Instant.now());
        return new Plan(
                new TpmCheck(trusted, Inputs.certificates("--ek-cert", endorsementCertificates), vms(trusted)),
                tpms(servers, fingerprints, cloudKeys, "--ek"),
                tpms(timeServers(puzzles), timeFingerprints, timeCloudKeys, "--time-ek"),
                timeFingerprints.isEmpty() && timeCloudKeys.isEmpty() ? timeServers(puzzles) : List.of(),
                Inputs.certificates("--ak-cert", attestationCertificates));
    }

    private Map<Role, ConfidentialVmCheck> vms(Authorities trusted) {
        Map<Role, ConfidentialVmCheck> vms = new EnumMap<>(Role.class);
        if (!vceks.isEmpty()) {
            vms.put(Role.WEB, vmOptions.check(trusted, Inputs.certificates("--vcek", vceks)));
        }
        if (!timeVceks.isEmpty()) {
            vms.put(Role.TIME, vmOptions.check(trusted, Inputs.certificates("--time-vcek", timeVceks)));
        }
        return vms;
    }

    private void checkVmUsage() {
        if ((!vceks.isEmpty() && fingerprints.isEmpty()) || (!timeVceks.isEmpty() && timeFingerprints.isEmpty())) {
            throw Failure.usage("--vcek needs --ek, and --time-vcek needs --time-ek: a report shows only some"
                    + " confidential VM. Take the RSA 2048 key's fingerprint from the server's log, in the VM itself");
        }
        if (vceks.isEmpty() && timeVceks.isEmpty() && vmOptions.areGiven()) {
            throw Failure.usage("--paravisor and --min-tcb judge a confidential VM's report, and so need --vcek");
        }
    }

    private void checkUsage() {
        if ((!fingerprints.isEmpty() && !cloudKeys.isEmpty())
                || (!timeFingerprints.isEmpty() && !timeCloudKeys.isEmpty())) {
            throw Failure.usage(
                    "name the servers of one role all by --ek or all by --ek-pub, since their order counts");
        }
        int times = timeFingerprints.size() + timeCloudKeys.size();
        if (times > 0 && timeUrls.size() != times) {
            throw Failure.usage((timeCloudKeys.isEmpty() ? "--time-ek" : "--time-ek-pub")
                    + " needs its time server's address: give one for each --time-url, or none");
        }
        boolean endorsed = !fingerprints.isEmpty() || !timeFingerprints.isEmpty();
        boolean named = endorsed || !attestationCertificates.isEmpty();
        if (named && authorities.isEmpty()) {
            throw Failure.usage("--ca is missing: name the certificate of the authority that certified the TPM."
                    + " For a key from a cloud's API, which needs none, use --ek-pub");
        }
        boolean fromCloud = !cloudKeys.isEmpty() || !timeCloudKeys.isEmpty();
        if (fromCloud && !named && !(authorities.isEmpty() && intermediates.isEmpty())) {
            throw Failure.usage("--ek-pub checks no certificate: leave out --ca and --chain, or use --ek");
        }
        if ((!named && !(authorities.isEmpty() && intermediates.isEmpty()))
                || (!endorsed && !endorsementCertificates.isEmpty())) {
            throw Failure.usage("--ek is missing: a maker's certificate shows only some TPM. Start the server with"
                    + " sporf.enrolment.enabled=true, and take the fingerprint from its log on the host itself");
        }
    }

    // The web server's credentials are not the time server's to see.
    private List<ProofClient> timeServers(PuzzleSolver puzzles) {
        return timeUrls.stream()
                .map(url -> ProofClient.of(Inputs.url(url), ProofCredentials.NONE, puzzles))
                .toList();
    }

    private static List<NamedTpm> tpms(
            List<ProofClient> servers, List<String> fingerprints, List<Path> cloudKeys, String flag) {
        if (!cloudKeys.isEmpty()) {
            return IntStream.range(0, cloudKeys.size())
                    .mapToObj(i -> inCloud(servers.get(i), cloudKeys.get(i), flag + "-pub"))
                    .toList();
        }
        return IntStream.range(0, fingerprints.size())
                .mapToObj(i -> tpm(servers.get(i), fingerprints.get(i), flag))
                .toList();
    }

    private static NamedTpm inCloud(ProofClient server, Path file, String flag) {
        try {
            Bytes key = CloudKey.read(Inputs.file(flag, file, MAX_KEY_FILE_BYTES));
            return new NamedTpm(server, Sha256.of(key.toArray()), true, flag);
        } catch (MalformedException e) {
            throw Failure.cannot("read " + flag, file, e);
        }
    }

    private static NamedTpm tpm(ProofClient server, String fingerprint, String flag) {
        String hex = fingerprint
                .strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^sha256:", "")
                .replaceAll("[:\\s]", "");
        try {
            return new NamedTpm(server, Hash.parse(hex), false, flag);
        } catch (MalformedException e) {
            throw new Failure(
                    Exit.USAGE, flag + " takes a SHA-256 fingerprint of 64 hex digits, as the server logs it", e);
        }
    }
}
