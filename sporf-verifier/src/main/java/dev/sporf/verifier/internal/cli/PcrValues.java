package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --pcr INDEX=HEX} and {@code --pcrs LIST}. */
final class PcrValues {
    private static final Pattern VALUE = Pattern.compile("([0-9]{1,2})[=:](?:0x)?([0-9a-f]{64})");

    /** PCR 10 moves while a machine runs, and those from 16 can be reset. */
    private static final Pattern PINNABLE = Pattern.compile("[0-9]|1[1-5]");

    private PcrValues() {}

    static Set<Integer> parseList(String list) {
        Set<Integer> indexes = new TreeSet<>();
        for (String index : list.strip().split("\\s*,\\s*", -1)) {
            if (!PINNABLE.matcher(index).matches()) {
                throw Failure.usage("--pcrs " + Text.printable(list)
                        + ": expected numbers from 0 to 15 other than 10, as in 0,2,4,7");
            }
            indexes.add(Integer.parseInt(index));
        }
        return indexes;
    }

    static Map<Integer, Set<Hash>> parse(List<String> options) {
        Map<Integer, Set<Hash>> pcrs = new TreeMap<>();
        for (String option : options) {
            Matcher parts = VALUE.matcher(option.strip().toLowerCase(Locale.ROOT));
            if (!parts.matches()) {
                throw Failure.usage("--pcr " + Text.printable(option)
                        + ": expected a PCR's number and its SHA-256 value, as in 7=<64 hex digits>");
            }
            pcrs.computeIfAbsent(Integer.parseInt(parts.group(1)), unused -> new LinkedHashSet<>())
                    .add(Hash.parse(parts.group(2)));
        }
        return pcrs;
    }
}
