package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import tss.tpm.TPML_ECC_CURVE;
import tss.tpm.TPM_CAP;
import tss.tpm.TPM_ECC_CURVE;

/** Tries what Sporf needs of a TPM, one thing at a time and with no state directory. */
public final class TpmProbe implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_CURVES = 64;

    private final String device;
    private final TpmWorker worker;

    private TpmProbe(String device, TpmWorker worker) {
        this.device = device;
        this.worker = worker;
    }

    /** Returns once the device has answered as a TPM 2.0. */
    public static TpmProbe open(String device) throws TpmUnavailableException {
        TpmAddress address = TpmAddress.parse(device);
        TpmProbe probe = new TpmProbe(device, new TpmWorker(address, EndorsementPassword.ofThisProcess(), TIMEOUT));
        try {
            probe.worker.run(connection -> connection.call(tpm -> tpm.GetRandom(1)));
            return probe;
        } catch (IOException e) {
            probe.close();
            throw probe.unavailable(e);
        }
    }

    /** The PCRs that Sporf quotes, or none if the SHA-256 bank is not active. */
    public Map<Integer, Hash> pcrs() throws TpmUnavailableException {
        try {
            return worker.run(PcrBank::read).values();
        } catch (TpmRefusal e) {
            return Map.of();
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    public boolean hasP256() throws TpmUnavailableException {
        try {
            TPML_ECC_CURVE curves = worker.run(connection -> connection.call(
                    tpm -> (TPML_ECC_CURVE) tpm.GetCapability(TPM_CAP.ECC_CURVES, 0, MAX_CURVES).capabilityData));
            return curves.eccCurves != null && List.of(curves.eccCurves).contains(TPM_ECC_CURVE.NIST_P256);
        } catch (TpmRefusal noCurveAtAll) {
            return false;
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    /** Times quotes as a server makes them, with a key that no server has. */
    public Duration fastestOf(int quotes, LongSupplier nanoTime) throws TpmUnavailableException {
        try {
            Quoter quoter = TpmQuoter.open(
                    worker, connection -> TpmKey.derive(connection, TpmKey.template(Role.WEB, new byte[0])));
            long fastest = Long.MAX_VALUE;
            for (int i = 0; i < quotes; i++) {
                long start = nanoTime.getAsLong();
                quoter.quote(Hash.ZERO);
                fastest = Math.min(fastest, nanoTime.getAsLong() - start);
            }
            return Duration.ofNanos(fastest);
        } catch (IOException e) {
            throw unavailable(e);
        }
    }

    private TpmUnavailableException unavailable(IOException e) {
        String remedy = e instanceof TpmRefusal refusal
                ? refusal.remedy()
                : worker.address().remedy();
        return new TpmUnavailableException(device, String.valueOf(e.getMessage()), remedy, e);
    }

    @Override
    public void close() {
        worker.close();
    }
}
