package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Exclude;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Measured names with their digests, and what the user should know of how they were found. */
public final class Listing {
    private static final int MAX_EXAMPLES = 3;

    private final Map<String, Set<String>> digests = new TreeMap<>();
    private final Set<Exclude> excludes = new LinkedHashSet<>();
    private final Map<String, List<String>> remarks = new LinkedHashMap<>();

    public Map<String, Set<String>> digests() {
        return Collections.unmodifiableMap(digests);
    }

    public List<Exclude> excludes() {
        return List.copyOf(excludes);
    }

    /** One sentence for each kind of remark, safe to print. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        remarks.forEach((remark, names) -> warnings.add(names.isEmpty() ? remark : remark + ": " + examples(names)));
        return warnings;
    }

    public void add(String name, String digest) {
        digests.computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(digest);
    }

    void add(Exclude exclude) {
        excludes.add(exclude);
    }

    /** Adds what another tool lists, unless that digest could stand for more than one content. */
    void carry(String name, String digest, boolean allowSha1) {
        if (Digests.isZero(digest)) {
            leaveOut("digests of zeros, which stand for content that was not hashed", name);
        } else if (Digests.isStrong(digest) || (allowSha1 && Digests.isSha1(digest))) {
            add(name, digest);
        } else if (Digests.isSha1(digest)) {
            leaveOut("SHA-1 digests, which can collide (boot with ima_hash=sha256, or add --allow-sha1)", name);
        } else {
            leaveOut("digests of a weak or unknown algorithm", name);
        }
    }

    void leaveOut(String what, String name) {
        remark("not carried over: " + what, name);
    }

    void remark(String remark, String name) {
        remarks.computeIfAbsent(remark, unused -> new ArrayList<>()).add(name);
    }

    void remark(String remark) {
        remarks.putIfAbsent(remark, new ArrayList<>());
    }

    private static String examples(List<String> names) {
        String shown = names.stream()
                .limit(MAX_EXAMPLES)
                .map(name -> "\"" + Text.printable(name) + "\"")
                .collect(Collectors.joining(", "));
        return names.size() > MAX_EXAMPLES ? shown + " and " + (names.size() - MAX_EXAMPLES) + " more" : shown;
    }
}
