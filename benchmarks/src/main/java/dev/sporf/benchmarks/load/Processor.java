package dev.sporf.benchmarks.load;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says which CPU a figure is from. A hypervisor may hide the name, so the family and the instructions are given too. */
final class Processor {
    private static final Path CPUINFO = Path.of("/proc/cpuinfo");

    private Processor() {}

    static String describe() throws IOException {
        Map<String, String> facts = new HashMap<>();
        for (String line : Files.exists(CPUINFO) ? Files.readAllLines(CPUINFO) : List.<String>of()) {
            String[] fact = line.split("\\s*:\\s*", 2);
            facts.putIfAbsent(fact[0], fact[fact.length - 1]);
        }
        String name = facts.getOrDefault("model name", System.getProperty("os.arch"));
        String cores = Runtime.getRuntime().availableProcessors() + " cores of " + name;
        if (!facts.containsKey("cpu family")) {
            return cores;
        }
        List<String> flags = List.of(facts.getOrDefault("flags", "").split(" "));
        String used = Stream.of("avx2", "avx512ifma", "sha_ni", "pku")
                .filter(flags::contains)
                .collect(joining(" "));
        return "%s (family %s, model %s; %s)".formatted(cores, facts.get("cpu family"), facts.get("model"), used);
    }
}
