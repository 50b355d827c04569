package dev.sporf.verifier.internal.policy;

import java.util.BitSet;

/** A pattern for whole names: {@code *} matches within a path segment, {@code **} across them, all else itself. */
public record Exclude(String pattern) {
    /** Tracks every place in the pattern at once, so the work is at most the product of the two lengths. */
    public boolean matches(String name) {
        BitSet places = new BitSet();
        enter(places, 0);
        for (int i = 0; i < name.length() && !places.isEmpty(); i++) {
            places = advance(places, name.charAt(i));
        }
        return places.get(pattern.length()) && !climbs(name);
    }

    private BitSet advance(BitSet places, char c) {
        BitSet next = new BitSet();
        for (int at = places.nextSetBit(0); at >= 0 && at < pattern.length(); at = places.nextSetBit(at + 1)) {
            if (pattern.charAt(at) != '*') {
                if (pattern.charAt(at) == c) {
                    enter(next, at + 1);
                }
            } else if (c != '/' || pattern.startsWith("**", at)) {
                enter(next, at);
            }
        }
        return next;
    }

    // A star may match nothing, so to reach one is also to reach what follows it.
    private void enter(BitSet places, int place) {
        int end = place;
        while (end < pattern.length() && pattern.charAt(end) == '*') {
            end++;
        }
        places.set(place, end + 1);
    }

    private static boolean climbs(String name) {
        return ("/" + name + "/").contains("/../");
    }
}
