package dev.sporf.verifier.internal.policy;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Immutable maps from a key to the values allowed for it. */
final class Multimaps {
    private Multimaps() {}

    static <K, V> Map<K, Set<V>> copyOf(Map<K, Set<V>> map) {
        return union(map, Map.of());
    }

    /** Keeps the order of the values, so that a file lists a new release after the old. */
    static <K, V> Map<K, Set<V>> union(Map<K, Set<V>> first, Map<K, Set<V>> second) {
        Map<K, Set<V>> union = new LinkedHashMap<>();
        for (Map<K, Set<V>> map : List.of(first, second)) {
            map.forEach((key, values) ->
                    union.computeIfAbsent(key, unused -> new LinkedHashSet<>()).addAll(values));
        }
        union.replaceAll((key, values) -> Collections.unmodifiableSet(values));
        return Collections.unmodifiableMap(union);
    }
}
