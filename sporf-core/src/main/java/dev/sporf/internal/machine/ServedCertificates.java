package dev.sporf.internal.machine;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.envelope.CertificateFile;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The certificates of this process's keys, which follow a file in the state directory. A file that cannot be used
 * leaves the last good ones in force, so a failed renewal takes no node out.
 */
public final class ServedCertificates {
    private static final Logger log = LoggerFactory.getLogger(ServedCertificates.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);
    private static final int SET_GROUP_ID = 02000;

    private record Served(Envelope envelope, MachineCertificate certificate) {}

    /** One key can serve both roles, with a certificate for each. */
    private record Holder(Hash machine, Role role) {}

    private final Path file;
    private final List<Hash> machines;
    private final Clock clock;
    private final LongSupplier nanoTime;

    private volatile Map<Holder, Served> served = Map.of();
    private volatile List<String> warnings = List.of();
    private @Nullable Bytes lastTaken;
    private long nextLook;

    /** @param keys those that this process quotes with */
    public ServedCertificates(Path stateDir, List<Quoter> keys, Clock clock, LongSupplier nanoTime) {
        this.file = stateDir.toAbsolutePath().normalize().resolve(CertificateFile.NAME);
        this.machines = keys.stream()
                .map(key -> Sha256.of(key.attestationKey().toArray()))
                .toList();
        this.clock = clock;
        this.nanoTime = nanoTime;
        this.nextLook = nanoTime.getAsLong();
    }

    /** The certificate of the key with this hash in this role, as of a second ago at most. */
    public Optional<Envelope> of(Hash machine, Role role) {
        look();
        return Optional.ofNullable(served.get(new Holder(machine, role))).map(Served::envelope);
    }

    /** What was amiss at the last quote, in words. */
    public List<String> warnings() {
        return warnings;
    }

    /** What to tell an operator of a certificate that is near its end. */
    public static Optional<String> warning(MachineCertificate certificate, Instant now) {
        return certificate.isExpiring(now)
                ? Optional.of(certificate.describeEnd(now) + ". Renew it with enroll --issuer-key")
                : Optional.empty();
    }

    private synchronized void look() {
        if (nanoTime.getAsLong() - nextLook < 0) {
            return;
        }
        nextLook = nanoTime.getAsLong() + PERIOD.toNanos();
        List<String> found = new ArrayList<>();
        try {
            take(read());
        } catch (IOException e) {
            found.add("Ignoring " + file + ": " + UserFiles.explain(e));
        } catch (MalformedException e) {
            found.add("Ignoring " + file + ", which is damaged: " + e.getMessage());
        }
        Instant now = clock.instant();
        served.values().forEach(each -> warning(each.certificate(), now).ifPresent(found::add));
        found.stream().filter(warning -> !warnings.contains(warning)).forEach(log::warn);
        warnings = List.copyOf(found);
    }

    private @Nullable Bytes read() throws IOException {
        if (!Files.exists(file)) {
            return null;
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException("it is not a regular file");
        }
        requireGroupOfDirectory();
        try (InputStream in = Files.newInputStream(file)) {
            return Bytes.of(in.readNBytes(CertificateFile.MAX_BYTES + 1));
        }
    }

    // The shipped IMA policy exempts the state directory by the group that it gives to new files. A file that was moved
    // in has another, and merely opening it would have the kernel list it, and clients reject this host until a reboot.
    private void requireGroupOfDirectory() throws IOException {
        Path directory = file.resolveSibling(".");
        if (file.getFileSystem().supportedFileAttributeViews().contains("unix")
                && ((int) Files.getAttribute(directory, "unix:mode") & SET_GROUP_ID) != 0
                && !Files.getAttribute(directory, "unix:gid").equals(Files.getAttribute(file, "unix:gid"))) {
            throw new IOException("its group is not the directory's, so IMA could measure it. Run chgrp "
                    + Files.getAttribute(directory, "unix:gid") + " on it");
        }
    }

    private void take(@Nullable Bytes content) throws IOException {
        if (content == null && lastTaken != null) {
            log.warn("{} is gone, so no certificate is served", file);
            served = Map.of();
        } else if (content != null && !content.equals(lastTaken)) {
            served = ours(CertificateFile.parse(content.toArray()));
            for (Served each : served.values()) {
                MachineCertificate certificate = each.certificate();
                log.info("Serving the certificate of {}, until {}", certificate.name(), certificate.notAfter());
            }
        }
        lastTaken = content;
    }

    private Map<Holder, Served> ours(CertificateFile offered) throws IOException {
        Map<Holder, Served> ours = new LinkedHashMap<>();
        for (Envelope envelope : offered.envelopes()) {
            MachineCertificate certificate = MachineCertificate.in(envelope);
            if (machines.contains(certificate.key().machine())) {
                ours.put(
                        new Holder(certificate.key().machine(), certificate.role()), new Served(envelope, certificate));
            }
        }
        if (ours.isEmpty()) {
            throw new IOException("it is for another key than this machine's, " + machines.get(0));
        }
        return ours;
    }
}
