package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.wire.Text;
import java.util.Collection;
import java.util.stream.Collectors;

/** Pieces of sentences that are safe to print. */
public final class Words {
    private static final int MAX_NAMES = 10;

    private Words() {}

    public static String quoted(String name) {
        return "\"" + Text.printable(name) + "\"";
    }

    public static String names(Collection<String> names) {
        String shown = names.stream().limit(MAX_NAMES).map(Words::quoted).collect(Collectors.joining(", "));
        return names.size() > MAX_NAMES ? shown + " and " + (names.size() - MAX_NAMES) + " more" : shown;
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
