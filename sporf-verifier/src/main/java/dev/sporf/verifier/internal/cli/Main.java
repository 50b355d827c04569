package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Text;
import java.io.File;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code sporf-verifier.jar}. */
@Command(
        name = "sporf-verifier",
        description = "Checks that HTTP responses came from a server running known software.",
        synopsisSubcommandLabel = "COMMAND",
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:verified",
            "1:rejected",
            "2:wrong usage, or a file that cannot be read or written",
            "3:unavailable: no verdict, and never a pass"
        })
public final class Main {
    /** How the messages spell a command to run next. */
    static final String LAUNCH = "java -jar " + ShellWords.quote(jar());

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        // The jar has no logging provider, and needs none.
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // With a pool of one, as on two cores, the JDK's HTTP client starts a thread for each response.
        int helpers = Math.max(2, Runtime.getRuntime().availableProcessors() - 1);
        System.getProperties()
                .putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", String.valueOf(helpers));
        System.exit(run(Console.ofProcess(), args));
    }

    static int run(Console console, String... args) {
        // Java has replaced what the locale could not decode, so a body or a name would be silently wrong.
        if (Arrays.stream(args).anyMatch(arg -> arg.contains("\uFFFD"))) {
            console.error("an argument is not text in this locale's encoding; set LC_ALL=C.UTF-8, or use -d @FILE");
            return Exit.USAGE;
        }
        int exitCode;
        try {
            exitCode = commandLine(console).execute(args);
        } catch (OutOfMemoryError e) {
            console.error("out of memory; give Java more, as in java -Xmx2g -jar ...");
            return Exit.UNAVAILABLE;
        }
        if (console.out().checkError()) {
            console.error("cannot write to standard output");
            return exitCode == Exit.VERIFIED ? Exit.USAGE : exitCode;
        }
        return exitCode;
    }

    private static CommandLine commandLine(Console console) {
        CommandLine line = new CommandLine(new Main())
                .addSubcommand(new EnrollCommand(console))
                .addSubcommand(PolicyCommand.withSubcommands(console))
                .addSubcommand(new FetchCommand(console))
                .addSubcommand(new DownloadCommand(console))
                .addSubcommand(new FollowCommand(console))
                .addSubcommand(new ProxyCommand(console))
                .addSubcommand(new WatchCommand(console))
                .addSubcommand(new VerifyCommand(console))
                .addSubcommand(new KeyCommand.OfPublisher(console))
                .addSubcommand(new KeyCommand.OfIssuer(console))
                .addSubcommand(new ClientKeyCommand(console))
                .addSubcommand(new QuoteCommand(console))
                .addSubcommand(new ConfidentialVmCommand(console))
                .addSubcommand(new LogCommand(console))
                .addSubcommand(new BootLogCommand(console))
                .addSubcommand(new ImageCommand(console))
                .setExpandAtFiles(false) // -d @file names a body, not more arguments.
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(console.out(), true, Charset.defaultCharset()))
                .setErr(new PrintWriter(console.err(), true, Charset.defaultCharset()))
                .setParameterExceptionHandler((e, args) -> explainUsage(e))
                .setExecutionExceptionHandler((e, command, parsed) -> explainFailure(e, console));
        String release = Main.class.getPackage().getImplementationVersion();
        line.getCommandSpec().version("sporf-verifier " + Objects.requireNonNullElse(release, "(unpackaged)"));
        return line;
    }

    private static int explainUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("error: " + e.getMessage());
        UnmatchedArgumentException.printSuggestions(e, err);
        if (!command.getSubcommands().isEmpty()) {
            command.usage(err);
        } else {
            err.print(command.getHelp().fullSynopsis());
            String name = command.getCommandSpec().qualifiedName();
            err.println("Try '" + name.substring(name.indexOf(' ') + 1) + " --help' for more.");
        }
        return Exit.USAGE;
    }

    private static int explainFailure(Exception e, Console console) {
        if (e instanceof Failure failure) {
            console.error(failure);
            return failure.exitCode();
        }
        console.error("no verdict, through a fault in the verifier: " + Text.printable(e.toString()));
        return Exit.UNAVAILABLE;
    }

    private static String jar() {
        String classPath = System.getProperty("java.class.path", "");
        return classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator) ? classPath : "sporf-verifier.jar";
    }
}
