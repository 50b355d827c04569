package dev.sporf.internal.protocol.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** GRUB measures each command before it runs it, and each file as it opens it. This reads those events. */
public final class Grub {
    public static final int COMMAND_PCR = 8;
    public static final int FILE_PCR = 9;
    public static final int ENVIRONMENT_BYTES = 1024;
    public static final String ENVIRONMENT_HEADER = "# GRUB Environment Block\n";

    /** Upstream's, and then those of Red Hat's older patches. They are not measured. */
    private static final List<String> PREFIXES =
            List.of("grub_cmd: ", "kernel_cmdline: ", "grub_cmd ", "grub_kernel_cmdline ");

    /** They run no code but that of files, which are measured, and write to no address that they are given. */
    private static final Set<String> HARMLESS = Set.of(("[ test true false set unset export echo clear sleep keystatus"
                    + " menuentry submenu setparams configfile source blscfg insmod save_env increment"
                    + " decrement search search.file search.fs_label search.fs_uuid probe loadfont terminal_input"
                    + " terminal_output hwmatch fwsetup recordfail savedefault load_video gfxmode")
            .split(" "));

    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=");

    /** Without {@code --port} or a name, either of which can be an address. */
    private static final Pattern SERIAL = Pattern.compile("serial( --(unit|speed|word|parity|stop)=\\w+){0,5}");

    /** Without {@code --skip-sig}, with which GRUB does not measure the file. */
    private static final Pattern LOAD_ENV = Pattern.compile("load_env( (-f|--file) [(/][!-~]*)?( \\w[\\w ]*)?");

    /** A comment or an assignment, with nothing that quotes, expands or ends a command. */
    private static final Pattern ENVIRONMENT_LINE = Pattern.compile("((#|\\w+=)[ -~&&[^\"$';\\\\{}]]*)?");

    private Grub() {}

    /** The command or the kernel's command line that an event's description claims, without its prefix. */
    public static Optional<String> claimedText(String description) {
        return PREFIXES.stream()
                .filter(description::startsWith)
                .findFirst()
                .map(prefix -> description.substring(prefix.length()));
    }

    public static boolean isCommandLine(String description) {
        return description.startsWith("kernel_cmdline: ") || description.startsWith("grub_kernel_cmdline ");
    }

    /** The file that a description's command loads, if it claims to load a kernel. */
    public static Optional<String> kernelPath(String description) {
        return claimedText(description)
                .map(command -> command.split(" ", 3))
                .filter(words ->
                        words.length > 1 && List.of("linux", "linuxefi").contains(words[0]))
                .map(words -> words[1]);
    }

    /** The claimed text, a character for each byte, if it hashes to the event's digest. Red Hat hashed its zero byte too. */
    public static Optional<String> provenText(BootEvent event) {
        return claimedText(new String(event.data().toArray(), ISO_8859_1))
                .filter(text -> text.endsWith("\0"))
                .map(text -> text.substring(0, text.length() - 1))
                .filter(text -> isOf(event, text) || isOf(event, text + "\0"));
    }

    /** Whether the event is proven to be a command or a file that cannot give anyone control of the boot. */
    public static boolean isHarmless(BootEvent event) {
        return switch (event.pcr()) {
            case COMMAND_PCR -> provenText(event).filter(Grub::isHarmless).isPresent();
            case FILE_PCR -> isEnvironment(event);
            default -> false;
        };
    }

    private static boolean isHarmless(String command) {
        return HARMLESS.contains(command.split(" ", 2)[0])
                || ASSIGNMENT.matcher(command).lookingAt()
                || LOAD_ENV.matcher(command).matches()
                || SERIAL.matcher(command).matches();
    }

    /**
     * Such text is no kernel, module or initrd. Nor is it a script, although GRUB can be made to run it as one, or to
     * paste its values into one. A script could forge events: its loops and the bounds of its words are not measured.
     */
    private static boolean isEnvironment(BootEvent event) {
        String text = new String(event.data().toArray(), ISO_8859_1);
        return text.startsWith(ENVIRONMENT_HEADER)
                && Arrays.stream(text.split("\n")).allMatch(ENVIRONMENT_LINE.asMatchPredicate())
                && isOf(event, text);
    }

    private static boolean isOf(BootEvent event, String text) {
        return Sha256.of(text.getBytes(ISO_8859_1)).equals(event.digest());
    }
}
