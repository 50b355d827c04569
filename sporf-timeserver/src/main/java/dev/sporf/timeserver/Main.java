package dev.sporf.timeserver;

import dev.sporf.internal.guard.GuardSettings;
import dev.sporf.internal.machine.measurement.ImaUnreadableException;
import dev.sporf.internal.machine.root.KeyTemplates;
import dev.sporf.internal.machine.root.RootOfTrust;
import dev.sporf.internal.machine.root.TpmUnavailableException;
import dev.sporf.internal.settings.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The jar's command line. */
@Command(name = "sporf-timeserver", description = "Serves attested time.", sortOptions = false)
final class Main implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int port = 8123;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where to listen. Default: every interface.")
    @Nullable
    String host;

    @Option(
            names = "--tpm",
            paramLabel = "DEVICE",
            description = "/dev/tpmrm0, tcp://host:port or unix:path. Default: the software root, for development.")
    @Nullable
    String device;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Holds what the attestation key depends on, so keep it. Default: ${DEFAULT-VALUE}.")
    Path stateDir = Path.of(".sporf");

    @Option(
            names = "--ima-log",
            paramLabel = "FILE",
            description = "The binary IMA list, or none. Default: the kernel's, when the TPM is a device file.")
    @Nullable
    String imaLog;

    @Option(
            names = "--boot-log",
            paramLabel = "FILE",
            description =
                    "The firmware's boot log, or none. Default: the kernel's copy, when the TPM is a device file.")
    @Nullable
    String bootLog;

    @Option(names = "--enrolment", description = "Lets verifiers enrol this server by its TPM's endorsement key.")
    boolean enrolment;

    @Option(
            names = "--time-template",
            paramLabel = "INDEX",
            converter = HandleConverter.class,
            description = "The NV index of a cloud's template for the attestation key, or a persistent key's handle."
                    + " Default: Sporf's own template.")
    @Nullable
    Integer template;

    @Mixin
    GuardOptions puzzles = new GuardOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    static final class HandleConverter implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            try {
                return Kind.TPM_HANDLE.parser().apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Integer.class, Integer::decode)
                .setParameterExceptionHandler((e, ignored) -> fail(ExitCode.USAGE, e.getMessage() + ". See --help."))
                .execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (port < 0 || port > 0xFFFF) {
            return fail(ExitCode.USAGE, "--port must be from 0 to 65535, not " + port + ".");
        }
        if ((enrolment || template != null) && device == null) {
            return fail(ExitCode.USAGE, "--enrolment and --time-template need a TPM. Name one with --tpm.");
        }
        Optional<String> mistake = puzzles.mistake();
        if (mistake.isPresent()) {
            return fail(ExitCode.USAGE, mistake.get());
        }
        try {
            serve(
                    host == null
                            ? new InetSocketAddress(port)
                            : new InetSocketAddress(InetAddress.getByName(host), port));
            return ExitCode.OK;
        } catch (UnknownHostException e) {
            return fail(ExitCode.USAGE, "--host names no known address: " + host);
        } catch (TpmUnavailableException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage() + ". " + e.remedy());
        } catch (ImaUnreadableException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage() + ". " + e.remedy());
        } catch (IOException e) {
            return fail(ExitCode.SOFTWARE, String.valueOf(e.getMessage()));
        }
    }

    private void serve(InetSocketAddress address) throws IOException, InterruptedException {
        GuardSettings guard = puzzles.load();
        RootOfTrust root = RootOfTrust.open(device, stateDir, new KeyTemplates(null, template));
        TimeHost machine = TimeHost.open(root, imaLog, bootLog, stateDir, enrolment);
        TimeServer server = TimeServer.start(address, machine, guard);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "sporf-time-shutdown"));
        if (machine.root().isSoftware()) {
            System.err.println("Warning: the software root proves nothing about hardware. Name a TPM with --tpm.");
        }
        machine.enrolment().ifPresent(desk -> desk.announcements().forEach(System.out::println));
        System.out.println("Serving attested time at " + server.url() + " with "
                + machine.root().description());
        server.awaitClose();
    }

    private static int fail(int exitCode, String message) {
        // Core's messages name the starter's property, which is an option here.
        System.err.println("sporf-timeserver: " + message.replace("sporf.ima.log", "--ima-log"));
        return exitCode;
    }
}
