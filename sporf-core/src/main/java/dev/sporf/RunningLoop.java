package dev.sporf;

import dev.sporf.internal.epoch.EpochLoop;
import dev.sporf.internal.epoch.EpochMaker;
import dev.sporf.internal.fleet.Publisher;
import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.ServedCertificates;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.machine.measurement.ImaLog;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.machine.time.TimeServers;
import dev.sporf.internal.machine.time.TimeSource;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is open between a start and a stop. */
record RunningLoop(
        RootOfTrust root,
        ApplicationLog application,
        @Nullable ImaLog ima,
        ServedCertificates certificates,
        TimeSource time,
        EpochLoop loop,
        @Nullable Publisher publisher,
        Optional<EnrolmentService> enrolment) {
    private static final Logger log = LoggerFactory.getLogger(RunningLoop.class);

    static RunningLoop open(Node node, ApplicationLog application, Supplier<Duration> quoteDelay) throws IOException {
        RootSettings settings = node.settings().root();
        RootOfTrust root = RootOfTrust.open(settings.tpmDevice(), settings.stateDir(), settings.templates());
        ImaLog ima = null;
        TimeSource time = null;
        try {
            Optional<EnrolmentService> enrolment = openEnrolment(settings, root);
            ima = ImaLog.open(settings.imaLog(), root.isDeviceFile(), settings.stateDir());
            BootLogFile boot = BootLogFile.open(settings.bootLog(), root.isDeviceFile());
            ServedCertificates certificates = certificates(settings, root);
            time = openTime(settings, root, application, ima, boot, certificates);
            Quoter quoter = new DelayedQuoter(root.quoter(Role.WEB), quoteDelay);
            Attester attester = new Attester(quoter, application, ima, boot, key -> certificates.of(key, Role.WEB));
            EpochMaker.Backing backing = new EpochMaker.Backing(attester, root.isSoftware(), time);
            EpochLoop loop = EpochLoop.start(node.epochs(), backing);
            Publisher publisher =
                    node.fleet().map(fleet -> fleet.share(node.store())).orElse(null);
            return new RunningLoop(root, application, ima, certificates, time, loop, publisher, enrolment);
        } catch (IOException | RuntimeException e) {
            closeAll(time, ima, application::rest, root);
            throw e;
        }
    }

    void close() {
        closeAll(loop, publisher, time, ima, application::rest, root);
    }

    private static void closeAll(@Nullable AutoCloseable... parts) {
        for (AutoCloseable part : parts) {
            try {
                if (part != null) {
                    part.close();
                }
            } catch (Exception e) {
                log.warn("Cannot close {}", part, e);
            }
        }
    }

    private static Optional<EnrolmentService> openEnrolment(RootSettings settings, RootOfTrust root)
            throws IOException {
        if (!settings.enrolment()) {
            return Optional.empty();
        }
        EnrolmentService desk =
                root.openEnrolment(settings.timeUrls().isEmpty() ? Set.of(Role.WEB, Role.TIME) : Set.of(Role.WEB));
        desk.announcements().forEach(log::info);
        return Optional.of(desk);
    }

    private static ServedCertificates certificates(RootSettings settings, RootOfTrust root) {
        List<Quoter> keys = Stream.of(Role.values()).map(root::quoter).toList();
        return new ServedCertificates(settings.stateDir(), keys, settings.clock(), System::nanoTime);
    }

    private static TimeSource openTime(
            RootSettings settings,
            RootOfTrust root,
            ApplicationLog application,
            @Nullable ImaLog ima,
            BootLogFile boot,
            ServedCertificates certificates)
            throws IOException {
        if (!settings.timeUrls().isEmpty()) {
            return TimeServers.connect(settings.timeUrls(), settings.clock(), System::nanoTime);
        }
        Attester attester =
                new Attester(root.quoter(Role.TIME), application, ima, boot, key -> certificates.of(key, Role.TIME));
        return new TimeAuthority(attester, root.isSoftware(), settings.clock(), System::nanoTime);
    }
}
