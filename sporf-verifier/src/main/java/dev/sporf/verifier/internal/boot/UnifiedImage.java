package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.ListedImage;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A unified kernel image, and what the firmware, systemd's stub and Linux 6.1 or later will measure of it.
 *
 * @param stub the stub's version
 */
public record UnifiedImage(String stub, String commandLine, ListedImage measurements) {
    public static final int MAX_BYTES = 512 << 20;

    private static final Pattern MAGIC =
            Pattern.compile("#### LoaderInfo: systemd-stub (v?([0-9]{1,6})[!-~]{0,64}) ####\0*");

    /** The first that measures sections. */
    private static final int OLDEST_STUB = 252;

    /** Later ones hand the kernel an initrd with files of their own making. */
    private static final int NEWEST_STUB = 256;

    /** In the order in which they are measured. The last two are from stub 254 on. */
    private static final List<String> MEASURED =
            List.of(".linux", ".osrel", ".cmdline", ".initrd", ".splash", ".dtb", ".uname", ".sbat");

    private static final int STUB_WITH_SBAT = 254;

    private static final List<String> JOINED_TO_INITRD = List.of(".ucode", ".pcrsig", ".pcrpkey");
    private static final List<String> CHOSEN_AT_BOOT = List.of(".profile", ".dtbauto", ".hwids", ".efifw");

    /** Throws {@link MalformedException} if it is no such image, or its measurements cannot be told from the file */
    public static UnifiedImage read(byte[] file) {
        PeImage image = new PeImage(file);
        Hash uki = image.authenticode();
        Matcher magic = magic(image);
        int version = Integer.parseInt(magic.group(2));
        if (version < OLDEST_STUB || version > NEWEST_STUB) {
            throw new MalformedException("its stub is systemd-stub " + magic.group(1) + ", and only " + OLDEST_STUB
                    + " to " + NEWEST_STUB + " can be predicted");
        }
        image.sections().forEach(section -> requirePredictable(section.name()));

        Map<String, byte[]> sections = new LinkedHashMap<>();
        for (String name : MEASURED.subList(0, MEASURED.size() - (version < STUB_WITH_SBAT ? 2 : 0))) {
            content(image, name).ifPresent(content -> sections.put(name, content));
        }
        byte[] linux = required(sections, ".linux", "so it holds no kernel");
        String commandLine = text(required(sections, ".cmdline", "so its command line would come from outside"));

        Map<Integer, Set<Hash>> pcrs = new TreeMap<>();
        ListedImage.PCRS.forEach(index -> pcrs.put(index, Set.of(Hash.ZERO)));
        pcrs.put(
                9,
                byKernel(
                        commandLine,
                        Optional.ofNullable(sections.get(".initrd")).map(Sha256::of)));
        pcrs.put(11, Set.of(byStub(sections)));
        return new UnifiedImage(magic.group(1), commandLine.strip(), new ListedImage(uki, asProgram(linux), pcrs));
    }

    private static Matcher magic(PeImage image) {
        String text = new String(content(image, ".sdmagic").orElse(new byte[0]), ISO_8859_1);
        Matcher magic = MAGIC.matcher(text);
        if (!magic.matches()) {
            throw new MalformedException("its stub is not systemd-stub: "
                    + (text.isEmpty() ? "it has no section .sdmagic" : ".sdmagic says " + Text.printable(text.trim())));
        }
        return magic;
    }

    private static void requirePredictable(String name) {
        if (JOINED_TO_INITRD.contains(name)) {
            throw unpredictable(name, "the stub makes it a part of the initrd");
        } else if (CHOSEN_AT_BOOT.contains(name)) {
            throw unpredictable(name, "what counts of it is chosen at boot");
        } else if (MEASURED.stream().anyMatch(known -> name.startsWith(known) && !name.equals(known))) {
            throw unpredictable(name, "a stub may take it for one with a shorter name");
        }
    }

    /** A stub takes an empty section for none, and measures the others where they are loaded. */
    private static Optional<byte[]> content(PeImage image, String name) {
        List<PeImage.Section> all = image.sections();
        List<PeImage.Section> named =
                all.stream().filter(section -> section.name().equals(name)).toList();
        if (named.size() > 1) {
            throw unpredictable(name, "it is there twice");
        }
        return named.stream()
                .filter(section -> section.virtualSize() > 0)
                .findFirst()
                .map(section -> {
                    if (all.stream().filter(other -> overlap(section, other)).count() > 1) {
                        throw unpredictable(name, "it overlaps another in memory");
                    }
                    return image.content(section);
                });
    }

    private static boolean overlap(PeImage.Section one, PeImage.Section other) {
        return Math.max(one.address(), other.address())
                < Math.min(one.address() + one.virtualSize(), other.address() + other.virtualSize());
    }

    private static byte[] required(Map<String, byte[]> sections, String name, String consequence) {
        byte[] content = sections.get(name);
        if (content == null) {
            throw new MalformedException("it has no section " + name + ", " + consequence);
        }
        return content;
    }

    private static String text(byte[] section) {
        String text = new String(section, ISO_8859_1).split("\0", 2)[0];
        if (text.isBlank() || text.chars().anyMatch(c -> c > '~')) {
            throw unpredictable(".cmdline", "it is blank, or is not ASCII");
        }
        return text;
    }

    private static Hash byStub(Map<String, byte[]> sections) {
        Hash value = Hash.ZERO;
        for (Map.Entry<String, byte[]> section : sections.entrySet()) {
            value = BootLog.extend(value, Sha256.of((section.getKey() + "\0").getBytes(US_ASCII)));
            value = BootLog.extend(value, Sha256.of(section.getValue()));
        }
        return value;
    }

    // Stubs differ, even within a version, in how they tidy line ends and outer spaces. PCR 4 fixes which one runs.
    private static Set<Hash> byKernel(String commandLine, Optional<Hash> initrd) {
        String spaced = commandLine.replaceAll("\\p{Cntrl}", " ");
        return Stream.of(spaced.strip(), spaced.stripTrailing(), spaced, commandLine)
                .map(options -> BootLog.extend(Hash.ZERO, Sha256.of((options + "\0").getBytes(UTF_16LE))))
                .map(value ->
                        initrd.map(digest -> BootLog.extend(value, digest)).orElse(value))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Firmware cannot load, and so never measures, a kernel that is no EFI program. */
    private static Optional<Hash> asProgram(byte[] linux) {
        try {
            return Optional.of(new PeImage(linux).authenticode());
        } catch (MalformedException e) {
            return Optional.empty();
        }
    }

    private static MalformedException unpredictable(String section, String why) {
        return new MalformedException("its section " + Text.printable(section) + " cannot be predicted: " + why);
    }
}
