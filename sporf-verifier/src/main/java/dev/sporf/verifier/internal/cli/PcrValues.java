package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --pcr INDEX=HEX}. */
final class PcrValues {
    private static final Pattern VALUE = Pattern.compile("([0-9]{1,2})[=:](?:0x)?([0-9a-f]{64})");

    private PcrValues() {}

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
