package dev.sporf;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.StoredProofs;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.statics.StaticContent;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The epoch loop in this process, with its root and its keys. */
final class InProcess implements Backend {
    private static final Logger log = LoggerFactory.getLogger(Sporf.class);

    private final Node node;
    private final Measuring measuring;
    private @Nullable ApplicationLog application;
    private volatile @Nullable RunningLoop session;
    private volatile Duration quoteDelay = Duration.ZERO;

    interface Measuring {
        ApplicationLog measure() throws IOException;
    }

    InProcess(SporfSettings settings, ApplicationLog application) {
        this(settings, () -> application);
    }

    /** Measures when the log is first needed. */
    InProcess(SporfSettings settings, Measuring measuring) {
        this.node = Node.of(settings);
        this.measuring = measuring;
    }

    Node node() {
        return node;
    }

    @Override
    public Signer signer() {
        return node.signer();
    }

    @Override
    public Proofs proofs() {
        Proofs own = new StoredProofs(node.store(), node.signer(), this::enrolment);
        return node.fleet().map(fleet -> fleet.before(own, node.store())).orElse(own);
    }

    @Override
    public StaticContent staticContent() {
        return node.staticContent();
    }

    @Override
    public void start(Gate gate) throws IOException {
        start();
    }

    void start() throws IOException {
        session = RunningLoop.open(node, applicationLog(), () -> quoteDelay);
        announce();
    }

    @Override
    public boolean sealAll(Duration timeout) {
        node.signer().stop();
        return sealSoFar(timeout);
    }

    @Override
    public boolean sealSoFar(Duration timeout) {
        requireNonNull(session).loop().hurry();
        return Waiting.until(node.epochs().demandSeal(), timeout);
    }

    @Override
    public boolean retainsResponses() {
        return node.epochs().retainsResponses();
    }

    @Override
    public void stop() {
        requireNonNull(session).close();
        session = null;
    }

    @Override
    public synchronized ApplicationLog applicationLog() throws IOException {
        if (application == null) {
            application = measuring.measure();
        }
        return application;
    }

    @Override
    public void delayQuotes(Duration delay) {
        quoteDelay = delay;
    }

    @Override
    public LoopStatus status() {
        return Diagnosis.of(node, session);
    }

    Optional<EnrolmentService> enrolment() {
        return Optional.ofNullable(session).flatMap(RunningLoop::enrolment);
    }

    private void announce() {
        LoopStatus status = status();
        log.info(
                "Sporf signs with {}; one-time keys: {}; isolation: {}; root: {}; time: {}",
                node.settings().keys().scheme(),
                status.keys().engine(),
                status.keys().pool().protection(),
                status.quoting().root(),
                status.time().source());
        if (status.quoting().softwareRoot()) {
            log.warn("Sporf's software root proves nothing about hardware. Set sporf.tpm.device to use a TPM.");
        }
    }
}
