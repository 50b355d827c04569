package dev.sporf.internal.doctor;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The command {@code doctor}. It writes no file, and leaves nothing in the TPM. */
public final class Doctor {
    private static final String DEVICE = "--sporf.tpm.device";
    private static final String IMA_LOG = "--sporf.ima.log";
    private static final String BOOT_LOG = "--sporf.boot.log";
    private static final Map<String, String> DEFAULTS = Map.of(
            DEVICE, "/dev/tpmrm0",
            IMA_LOG, "/sys/kernel/security/ima/binary_runtime_measurements",
            BOOT_LOG, "/sys/kernel/security/tpm0/binary_bios_measurements");

    private static final String USAGE = """
            Usage: java -XX:-UsePerfData -jar sporf-daemon.jar doctor [--NAME=VALUE...]

            Checks whether this host can give the verdict "measured: kernel", and prints a remedy for each failure.
            Run it as the service's user, since it tries that user's access, and looks for its own reads in the IMA list.
            It exits 0 if all is well, 1 if a check fails, and 2 for wrong usage.

              %s=%s
              %s=%s
              %s=%s""".formatted(
                    DEVICE, DEFAULTS.get(DEVICE), IMA_LOG, DEFAULTS.get(IMA_LOG), BOOT_LOG, DEFAULTS.get(BOOT_LOG));

    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;

    private Doctor() {}

    /** Examines the host that this process runs on, and returns the exit status. */
    public static int run(List<String> arguments, PrintStream out, PrintStream err) {
        return run(arguments, ExaminedHost.ofThisProcess(), System::nanoTime, out, err);
    }

    static int run(List<String> arguments, ExaminedHost host, LongSupplier nanoTime, PrintStream out, PrintStream err) {
        if (arguments.contains("--help")) {
            out.println(USAGE);
            return 0;
        }
        Map<String, String> options;
        try {
            options = parse(arguments);
        } catch (IllegalArgumentException e) {
            err.println(e.getMessage() + "\nSee doctor --help.");
            return WRONG_USAGE;
        }
        Remedy remedy = new Remedy(host);
        out.println("Checking " + remedy.distribution() + ", as the user " + Text.printable(host.user()) + ".");
        Checklist checklist = new Checklist(out);
        // The PCRs are read before the logs, so that a log holds at least all that they do.
        Map<Integer, Hash> pcrs = new TpmChecks(host, remedy, checklist, nanoTime).run(valueOf(DEVICE, options));
        new BootChecks(remedy, checklist).run(Path.of(valueOf(BOOT_LOG, options)), pcrs);
        new ImaChecks(host, remedy, checklist).run(Path.of(valueOf(IMA_LOG, options)), pcrs);
        new SecretChecks(host, checklist).run();
        return checklist.conclude() ? 0 : FAILED;
    }

    private static Map<String, String> parse(List<String> arguments) {
        Map<String, String> options = new HashMap<>();
        for (String argument : arguments) {
            String[] parts = argument.split("=", 2);
            if (!DEFAULTS.containsKey(parts[0])) {
                throw new IllegalArgumentException("There is no option " + Text.printable(parts[0]));
            }
            if (parts.length < 2 || parts[1].isBlank()) {
                throw new IllegalArgumentException("Expected " + parts[0] + "=VALUE");
            }
            if (options.put(parts[0], parts[1]) != null) {
                throw new IllegalArgumentException(parts[0] + " is given twice");
            }
        }
        return options;
    }

    private static String valueOf(String name, Map<String, String> options) {
        return options.getOrDefault(name, DEFAULTS.getOrDefault(name, ""));
    }
}
