package dev.sporf.timeserver;

import dev.sporf.internal.attestation.Attester;
import dev.sporf.internal.measurement.ApplicationLog;
import dev.sporf.internal.measurement.ImaLog;
import dev.sporf.internal.quote.Role;
import dev.sporf.internal.root.EnrolmentDesk;
import dev.sporf.internal.root.Root;
import dev.sporf.internal.time.TimeAuthority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This machine's root and logs, and the authority that attests its clock with them. */
record Machine(
        Root root,
        ApplicationLog application,
        @Nullable ImaLog ima,
        TimeAuthority authority,
        Optional<EnrolmentDesk> enrolment)
        implements AutoCloseable {
    /** Takes over the root, and closes it also when this fails. */
    static Machine open(Root root, @Nullable String imaLog, Path stateDir, boolean enrolment) throws IOException {
        try {
            Optional<EnrolmentDesk> desk =
                    enrolment ? Optional.of(root.openEnrolment(Set.of(Role.TIME))) : Optional.empty();
            ApplicationLog application = ApplicationLog.ofThisProcess();
            ImaLog ima = ImaLog.open(imaLog, root.isDeviceFile(), stateDir);
            Attester attester = new Attester(root.quoter(Role.TIME), application, ima);
            return new Machine(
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
