package dev.sporf.benchmarks.load;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The requests for a page of static objects.
 *
 * @param unique whether each proof's query is new, so that the server has no answer ready
 */
record Visit(String label, List<String> targets, boolean unique) implements Traffic {
    static final int OBJECTS = 11;

    private static final String PROOF = "/sporf/v1/static?path=";

    static Visit withoutProof(String label, String directory) {
        return new Visit(label, objects(directory), false);
    }

    static Visit withOneProof(String label, String directory, boolean unique) {
        List<String> targets = new ArrayList<>(objects(directory));
        targets.add(PROOF + String.join("&path=", targets));
        return new Visit(label, targets, unique);
    }

    static Visit withProofEach(String label, String directory) {
        List<String> targets = new ArrayList<>();
        objects(directory).forEach(object -> targets.addAll(List.of(object, PROOF + object)));
        return new Visit(label, targets, false);
    }

    static List<String> objects(String directory) {
        return IntStream.range(0, OBJECTS)
                .mapToObj(i -> directory + "/" + i + ".html")
                .toList();
    }

    static boolean isProof(String target) {
        return target.startsWith(PROOF);
    }
}
