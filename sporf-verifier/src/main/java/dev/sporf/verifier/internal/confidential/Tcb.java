package dev.sporf.verifier.internal.confidential;

import static java.util.stream.Collectors.joining;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The security patch levels of a processor's trusted computing base. Each part rises on its own. */
public record Tcb(Map<Part, Integer> levels) {
    /** As a minimum, it asks for nothing. */
    public static final Tcb ANY = new Tcb(Map.of());

    private static final Pattern LEVEL = Pattern.compile("([a-z]+) *= *([0-9]{1,3})");
    private static final int MAX_LEVEL = 255;

    public enum Part {
        /** From Turin on. */
        FMC,
        BOOTLOADER,
        TEE,
        SNP,
        MICROCODE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Tcb {
        Map<Part, Integer> ordered = new EnumMap<>(Part.class);
        ordered.putAll(levels);
        levels = Collections.unmodifiableMap(ordered);
    }

    /** Reads some or all parts, as {@link #toString} writes them. */
    public static Tcb parse(String text) {
        Map<Part, Integer> levels = new EnumMap<>(Part.class);
        for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            Matcher level = LEVEL.matcher(item.strip());
            if (!level.matches() || Integer.parseInt(level.group(2)) > MAX_LEVEL) {
                throw new MalformedException(
                        "expected levels up to 255, as in snp=24,microcode=219, not \"" + Text.printable(item) + "\"");
            }
            if (levels.put(part(level.group(1)), Integer.valueOf(level.group(2))) != null) {
                throw new MalformedException(level.group(1) + " is given twice");
            }
        }
        return new Tcb(levels);
    }

    private static Part part(String name) {
        return Stream.of(Part.values())
                .filter(part -> part.toString().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new MalformedException(Text.printable(name) + " is not one of " + List.of(Part.values())));
    }

    /** Whether it has every part of the minimum, at that level or above. */
    public boolean meets(Tcb minimum) {
        return minimum.levels.entrySet().stream()
                .allMatch(least -> levels.getOrDefault(least.getKey(), -1) >= least.getValue());
    }

    @Override
    public String toString() {
        return levels.entrySet().stream().map(Object::toString).collect(joining(","));
    }
}
