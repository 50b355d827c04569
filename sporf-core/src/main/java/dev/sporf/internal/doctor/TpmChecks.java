package dev.sporf.internal.doctor;

import dev.sporf.internal.machine.root.TpmProbe;
import dev.sporf.internal.machine.root.TpmUnavailableException;
import dev.sporf.internal.protocol.wire.Hash;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;

/** Whether this user can have the TPM make Sporf's quotes, and soon enough. */
record TpmChecks(ExaminedHost host, Remedy remedy, Checklist checklist, LongSupplier nanoTime) {
    private static final String DEVICE = "device";
    private static final String BANK = "SHA-256 bank";
    private static final String CURVE = "curve";
    private static final String QUOTE = "quote";

    /** A seal can wait for two quotes. Slow chips take about a second for one. */
    private static final Duration SLOWEST_QUOTE = Duration.ofSeconds(2);

    private static final int QUOTES = 3;

    /** Returns the PCRs of the SHA-256 bank, or none if they cannot be read. */
    Map<Integer, Hash> run(String device) {
        try (TpmProbe tpm = TpmProbe.open(device)) {
            checklist.pass(DEVICE, device + " is a TPM 2.0 that this user may use");
            return examine(tpm);
        } catch (TpmUnavailableException e) {
            checklist.fail(DEVICE, String.valueOf(e.getMessage()), remedyFor(device, e));
            checklist.skip(BANK, CURVE, QUOTE);
            return Map.of();
        }
    }

    private String remedyFor(String device, TpmUnavailableException failure) {
        if (!device.startsWith("/")) {
            return failure.remedy();
        }
        Path file = Path.of(device);
        if (Files.notExists(file)) {
            return host.has("/dev/tpm0") && !host.has("/dev/tpmrm0")
                    ? "The kernel has /dev/tpm0 alone, as for a TPM 1.2. Switch the firmware to TPM 2.0."
                    : remedy.addTpm();
        }
        return Files.isReadable(file) && Files.isWritable(file) ? failure.remedy() : remedy.grantDevice();
    }

    private Map<Integer, Hash> examine(TpmProbe tpm) throws TpmUnavailableException {
        Map<Integer, Hash> pcrs = tpm.pcrs();
        if (pcrs.isEmpty()) {
            checklist.fail(BANK, "it is not active", """
                    Switch it on in the firmware's TPM settings, or:
                      tpm2_pcrallocate sha256:all && reboot""");
        } else {
            checklist.pass(BANK, "it is active");
        }
        boolean curve = tpm.hasP256();
        if (curve) {
            checklist.pass(CURVE, "the TPM has NIST P-256");
        } else {
            checklist.fail(CURVE, "the TPM lacks NIST P-256", """
                    Make an RSA key with tpm2_createak and tpm2_evictcontrol, and give Sporf its handle as
                    sporf.tpm.web-template.""");
        }
        if (curve && !pcrs.isEmpty()) {
            timeQuotes(tpm);
        } else {
            checklist.skip(QUOTE);
        }
        return pcrs;
    }

    private void timeQuotes(TpmProbe tpm) {
        try {
            Duration time = tpm.fastestOf(QUOTES, nanoTime);
            String found = "the fastest of " + QUOTES + " took " + time.toMillis() + " ms";
            if (time.compareTo(SLOWEST_QUOTE) <= 0) {
                checklist.pass(QUOTE, found);
            } else {
                checklist.fail(
                        QUOTE,
                        found + ", and a seal can wait for two",
                        "Stop other users of the TPM, update its firmware, or use the processor's own (fTPM or PTT).");
            }
        } catch (TpmUnavailableException e) {
            checklist.fail(QUOTE, String.valueOf(e.getMessage()), e.remedy());
        }
    }
}
