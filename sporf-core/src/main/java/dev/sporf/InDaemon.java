package dev.sporf;

import dev.sporf.internal.daemon.client.DaemonClient;
import dev.sporf.internal.daemon.client.RemoteProofs;
import dev.sporf.internal.daemon.client.RemoteSigner;
import dev.sporf.internal.daemon.client.RemoteStatus;
import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.settings.Owner;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The epoch loop in the daemon. This process has no key, no TPM and no native code of Sporf's. */
final class InDaemon implements Backend {
    private static final Logger log = LoggerFactory.getLogger(Sporf.class);

    private final StaticContent staticContent = new StaticContent();
    private final DaemonClient daemon;
    private final RemoteSigner signer;
    private final RemoteProofs proofs;
    private final RemoteStatus status;
    private long signedBeforeStart;

    InDaemon(SporfSettings settings) {
        Optional<SharedStore> store = settings.sharedStore();
        daemon = new DaemonClient(settings.daemon(), settings.keys().scheme(), store.orElse(null), staticContent);
        signer = new RemoteSigner(daemon, settings.keys().stock().isPresent());
        proofs = new RemoteProofs(daemon);
        status = new RemoteStatus(daemon, signer, store.map(SharedStore::name).orElse("memory"));
        SettingChecks.changed(settings.values(), Owner.DAEMON)
                .forEach(name -> log.warn("With sporf.keys.isolation=process, {} counts only in the daemon", name));
    }

    @Override
    public Signer signer() {
        return signer;
    }

    @Override
    public Proofs proofs() {
        return proofs;
    }

    @Override
    public StaticContent staticContent() {
        return staticContent;
    }

    @Override
    public void start(Gate gate) throws IOException {
        signedBeforeStart = signer.signatures();
        signer.resume();
        daemon.start(gate::inside);
        if (status().quoting().softwareRoot()) {
            log.warn("The daemon's software root proves nothing about hardware. Give it sporf.tpm.device.");
        }
    }

    @Override
    public boolean sealAll(Duration timeout) {
        signer.stop();
        return sealSoFar(timeout);
    }

    @Override
    public boolean sealSoFar(Duration timeout) {
        return !retainsResponses() || daemon.sealAll(timeout);
    }

    @Override
    public boolean retainsResponses() {
        return signer.signatures() > signedBeforeStart;
    }

    @Override
    public void stop() {
        daemon.stop();
    }

    @Override
    public ApplicationLog applicationLog() throws IOException {
        throw new IOException("With sporf.keys.isolation=process there is no application log, since the daemon quotes"
                + " nothing that the application says of itself. Load the code from a file that IMA measures");
    }

    @Override
    public void delayQuotes(Duration delay) {
        if (!delay.isZero()) {
            throw new IllegalStateException("With sporf.keys.isolation=process, only the daemon decides when to quote");
        }
    }

    @Override
    public LoopStatus status() {
        return status.read();
    }
}
