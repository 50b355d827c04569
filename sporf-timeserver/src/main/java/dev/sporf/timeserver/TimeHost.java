package dev.sporf.timeserver;

import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.machine.ServedCertificates;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.machine.measurement.ImaLog;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.machine.time.TimeAuthority;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This machine's root and logs, and the authority that attests its clock with them. */
record TimeHost(
        RootOfTrust root,
        ApplicationLog application,
        @Nullable ImaLog ima,
        TimeAuthority authority,
        Optional<EnrolmentService> enrolment)
        implements AutoCloseable {
    /** Takes over the root, and closes it also when this fails. */
    static TimeHost open(
            RootOfTrust root, @Nullable String imaLog, @Nullable String bootLog, Path stateDir, boolean enrolment)
            throws IOException {
        try {
            Optional<EnrolmentService> desk =
                    enrolment ? Optional.of(root.openEnrolment(Set.of(Role.TIME))) : Optional.empty();
            ApplicationLog application = ApplicationLog.ofThisProcess();
            ImaLog ima = ImaLog.open(imaLog, root.isDeviceFile(), stateDir);
            BootLogFile boot = BootLogFile.open(bootLog, root.isDeviceFile());
            Quoter key = root.quoter(Role.TIME);
            ServedCertificates certificates =
                    new ServedCertificates(stateDir, List.of(key), Clock.systemUTC(), System::nanoTime);
            Attester attester =
                    new Attester(key, application, ima, boot, machine -> certificates.of(machine, Role.TIME));
            return new TimeHost(
                    root,
                    application,
                    ima,
                    new TimeAuthority(attester, root.isSoftware(), Clock.systemUTC(), System::nanoTime),
                    desk);
        } catch (IOException | RuntimeException e) {
            root.close();
            throw e;
        }
    }

    @Override
    public void close() {
        root.close();
        try {
            application.rest();
            if (ima != null) {
                ima.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
