package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a machine's quotes rest on. It holds one attestation key for each role, the same after every restart. */
public final class RootOfTrust implements AutoCloseable {
    /** Firmware and boot loader use 0 to 9, IMA 10, and unified kernel images and shim 11 to 15. */
    static final List<Integer> QUOTED_PCRS =
            IntStream.rangeClosed(0, 15).boxed().toList();

    /** For one quote. A slow TPM needs about a second. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Quoter web;
    private final Quoter time;
    private final @Nullable TpmWorker tpm;
    private final Map<Role, KeySource> sources;
    private final String description;

    private RootOfTrust(
            Quoter web, Quoter time, @Nullable TpmWorker tpm, Map<Role, KeySource> sources, String description) {
        this.web = web;
        this.time = time;
        this.tpm = tpm;
        this.sources = sources;
        this.description = description;
    }

    /**
     * Opens a TPM, or the software root when no device is named. One never stands in for the other.
     *
     * @param device a device file such as {@code /dev/tpmrm0}, {@code tcp://host:port} or {@code unix:path}
     * @param stateDir where the software root keeps its keys, and where the secret behind a TPM's is
     * @throws TpmUnavailableException if the device cannot be reached or cannot quote
     */
    public static RootOfTrust open(@Nullable String device, Path stateDir) throws IOException {
        return open(device, stateDir, KeyTemplates.OWN);
    }

    /** As {@link #open(String, Path)}, with a TPM's keys derived from these templates. */
    public static RootOfTrust open(@Nullable String device, Path stateDir, KeyTemplates templates) throws IOException {
        return device == null ? openSoftware(stateDir) : openTpm(device, stateDir, templates, TIMEOUT);
    }

    private static RootOfTrust openSoftware(Path stateDir) throws IOException {
        KeyFiles files = new KeyFiles(stateDir);
        return new RootOfTrust(
                new SoftwareQuoter(files.loadOrCreate(Role.WEB)),
                new SoftwareQuoter(files.loadOrCreate(Role.TIME)),
                null,
                Map.of(),
                "the software root in " + stateDir.toAbsolutePath().normalize());
    }

    static RootOfTrust openTpm(String device, Path stateDir, KeyTemplates templates, Duration timeout)
            throws IOException {
        return openTpm(device, stateDir, templates, EndorsementPassword.ofThisProcess(), timeout);
    }

    static RootOfTrust openTpm(
            String device, Path stateDir, KeyTemplates templates, EndorsementPassword password, Duration timeout)
            throws IOException {
        TpmAddress address = TpmAddress.parse(device);
        KeySource ofWeb = KeySource.of(Role.WEB, templates, stateDir);
        KeySource ofTime = KeySource.of(Role.TIME, templates, stateDir);
        TpmWorker tpm = new TpmWorker(address, password, timeout);
        try {
            Quoter web = TpmQuoter.open(tpm, ofWeb);
            Quoter time = TpmQuoter.open(tpm, ofTime);
            if (!templates.sharesKey() && web.attestationKey().equals(time.attestationKey())) {
                throw new TpmRefusal("the templates give one key for both roles", "Name another template for each.");
            }
            return new RootOfTrust(web, time, tpm, Map.of(Role.WEB, ofWeb, Role.TIME, ofTime), "the TPM at " + device);
        } catch (IOException e) {
            tpm.close();
            String remedy = e instanceof TpmRefusal refusal ? refusal.remedy() : address.remedy();
            throw new TpmUnavailableException(device, String.valueOf(e.getMessage()), remedy, e);
        }
    }

    public Quoter quoter(Role role) {
        return role == Role.WEB ? web : time;
    }

    /**
     * Derives the TPM's endorsement keys, so that the keys of these roles can be enrolled. Call it before quoting
     * starts, since it can keep a TPM busy for long.
     */
    public EnrolmentService openEnrolment(Set<Role> roles) throws IOException {
        if (tpm == null) {
            throw new IllegalStateException("The software root has no endorsement key");
        }
        try {
            return EnrolmentService.open(tpm, sources, roles);
        } catch (IOException e) {
            String remedy = e instanceof TpmRefusal refusal ? ". " + refusal.remedy() : "";
            throw new IOException("Cannot prepare " + description + " for enrolment: " + e.getMessage() + remedy, e);
        }
    }

    /** Whether the keys are files, which prove nothing about hardware. */
    public boolean isSoftware() {
        return tpm == null;
    }

    /** Whether this is the kernel's own TPM, and so the one that IMA extends. */
    public boolean isDeviceFile() {
        return tpm != null && tpm.address() instanceof TpmAddress.DeviceFile;
    }

    /** For a log line, such as "the TPM at /dev/tpmrm0". */
    public String description() {
        return description;
    }

    @Override
    public void close() {
        if (tpm != null) {
            tpm.close();
        }
    }
}
