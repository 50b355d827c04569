package dev.sporf.verifier.internal.upkeep;

import dev.sporf.verifier.internal.policy.LogBaseline;
import java.util.regex.Pattern;

/** What an entry of the application log is, as far as its name tells. */
enum EntryKind {
    /** A jar or directory of the class path. */
    CODE,
    /** A library within such a jar. */
    NESTED,
    /** An agent, or something else that is not the build's. */
    ADDED,
    /** A name that the application chose. */
    PLUG_IN;

    private static final Pattern MADE_FROM_CONTENTS = Pattern.compile("[^/]+(\\.jar|/)|resources");

    static EntryKind of(String name) {
        if (name.startsWith("BOOT-INF/") || name.startsWith("WEB-INF/")) {
            return NESTED;
        }
        if (name.startsWith("agent/")
                || name.startsWith("native-agent/")
                || name.equals("class-archive")
                || LogBaseline.isUnmeasured(name)) {
            return ADDED;
        }
        return MADE_FROM_CONTENTS.matcher(name).matches() ? CODE : PLUG_IN;
    }

    static boolean isCode(String name) {
        return of(name) == CODE;
    }

    static boolean isNested(String name) {
        return of(name) == NESTED;
    }
}
