package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot.Event;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Predicts a boot through GRUB from an earlier one, by putting other files and options in the places of its own. The
 * earlier digests show how this GRUB and this kernel measure a text. A step that cannot be taken throws a {@link
 * MalformedException}.
 */
public final class NextBoot {
    /** GRUB would quote or escape anything else. */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[ -~&&[^\"'\\\\]]+");

    private static final String KERNELS_INITRD = "Linux initrd";

    private final boolean secureBoot;
    private final List<Event> events;
    private final List<Event> setup;
    private final String firstLine;

    public NextBoot(AllowedBoot earlier) {
        secureBoot = earlier.secureBoot();
        events = new ArrayList<>(earlier.events());
        setup = new ArrayList<>(earlier.grub().orElseThrow(() -> cannot("it is not a boot through GRUB")));
        firstLine = commandLine();
    }

    /** It lies where the earlier kernel did, under this name. */
    public void useKernel(String name, byte[] content) {
        Event file = files().get(0);
        Hash program = new PeImage(content).authenticode();
        // shim and the firmware may each measure it again, as a program.
        for (int at = events.indexOf(file); at < events.size(); at++) {
            if (events.get(at).pcr() == BootLog.PROGRAM_PCR) {
                events.set(at, new Event(BootLog.PROGRAM_PCR, program, name));
            }
        }
        replace(file, commandLine().split(" ", 2)[0], name, content);
    }

    /** It takes the place of the last initrd, since microcode comes first. */
    public void useInitrd(String name, byte[] content) {
        String command = initrdCommand().orElseThrow(() -> cannot("it has no initrd"));
        Event file = files().get(files().size() - 1);
        if (events.stream()
                .anyMatch(event -> event.description().equals(KERNELS_INITRD)
                        && !event.digest().equals(file.digest()))) {
            throw cannot("its kernel measures several initrds as one");
        }
        replace(file, command.substring(command.lastIndexOf(' ') + 1), name, content);
    }

    public boolean hasInitrd() {
        return initrdCommand().isPresent();
    }

    /** All that follows the kernel's path. */
    public void useOptions(String options) {
        String line = commandLine();
        String next = line.split(" ", 2)[0] + " " + plain(options).strip().replaceAll(" +", " ");
        rewrite(text -> text.endsWith(line) ? text.substring(0, text.length() - line.length()) + next : text);
    }

    /** A file that GRUB may read before the kernel. Only text, since a kernel there would count without its initrd. */
    public void allowSetting(String name, byte[] content) {
        if (new String(content, ISO_8859_1).chars().anyMatch(c -> c < '\t' || (c > '\r' && c < 0x1b))) {
            throw cannot("only text may be one of GRUB's files");
        }
        Event file = new Event(Grub.FILE_PCR, Sha256.of(content), name);
        if (setup.stream().noneMatch(known -> known.digest().equals(file.digest()))) {
            setup.add(file);
        }
    }

    public String commandLine() {
        return events.stream()
                .map(Event::description)
                .filter(Grub::isCommandLine)
                .findFirst()
                .flatMap(Grub::claimedText)
                .orElseThrow(() -> cannot("it does not describe its command line"));
    }

    public AllowedBoot build() {
        List<Event> all = new ArrayList<>(events);
        all.replaceAll(event -> event.description().equals(BootEvent.LOAD_OPTIONS)
                ? new Event(event.pcr(), like(event, firstLine, commandLine(), UTF_16LE), event.description())
                : event);
        String name = LoggedBoot.fileName(commandLine().split(" ", 2)[0]);
        return new AllowedBoot(name, secureBoot, all, Optional.of(setup));
    }

    private Optional<String> initrdCommand() {
        return events.stream()
                .flatMap(event -> Grub.claimedText(event.description()).stream())
                .filter(text -> text.matches("initrd(efi)? .+"))
                .findFirst();
    }

    /** The kernel, and then the initrds. */
    private List<Event> files() {
        List<Event> files = events.stream()
                .filter(event -> event.pcr() == Grub.FILE_PCR)
                .filter(event ->
                        !List.of(BootEvent.LOAD_OPTIONS, KERNELS_INITRD).contains(event.description()))
                .toList();
        if (files.size() < (hasInitrd() ? 2 : 1)) {
            throw cannot("GRUB did not measure its kernel and initrd");
        }
        return files;
    }

    private void replace(Event file, String path, String name, byte[] content) {
        String next = path.substring(0, path.lastIndexOf('/') + 1) + plain(name);
        Pattern word = Pattern.compile("(?<![^ ])" + Pattern.quote(path) + "(?![^ ])");
        UnaryOperator<String> renaming = text -> word.matcher(text).replaceAll(Matcher.quoteReplacement(next));
        Hash digest = Sha256.of(content);
        events.replaceAll(event -> event.pcr() == file.pcr() && event.digest().equals(file.digest())
                ? new Event(event.pcr(), digest, renaming.apply(event.description()))
                : event);
        rewrite(renaming);
    }

    private void rewrite(UnaryOperator<String> change) {
        events.replaceAll(event -> {
            String text = Grub.claimedText(event.description()).orElse("");
            String next = change.apply(text);
            String prefix = event.description().substring(0, event.description().length() - text.length());
            return next.equals(text)
                    ? event
                    : new Event(event.pcr(), like(event, text, next, ISO_8859_1), prefix + next);
        });
    }

    /** The digest of a text, in the form in which the event measured another. */
    private static Hash like(Event event, String text, String next, Charset charset) {
        for (String before : List.of("", "BOOT_IMAGE=")) {
            for (String after : List.of("", "\0")) {
                if (Sha256.of((before + text + after).getBytes(charset)).equals(event.digest())) {
                    return Sha256.of((before + next + after).getBytes(charset));
                }
            }
        }
        throw cannot("it measures a command or its command line in an unknown form");
    }

    private static String plain(String text) {
        if (!PLAIN_TEXT.matcher(text).matches()) {
            throw cannot("names and options must be ASCII, without quotes or backslashes");
        }
        return text;
    }

    private static MalformedException cannot(String why) {
        return new MalformedException(why);
    }
}
