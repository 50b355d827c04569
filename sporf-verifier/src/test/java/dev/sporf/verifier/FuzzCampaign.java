package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Jazzer on each target in turn, then gives its corpus to both verifiers. The profile {@code fuzz} starts it. */
public final class FuzzCampaign {
    /** One directory for each target. {@link FuzzRegressionTest} replays what is here. */
    static final Path FINDINGS = TestData.root().resolve("sporf-verifier/src/test/fuzz");

    private static final Path WORK = TestData.root().resolve("sporf-verifier/target/fuzz");
    private static final Pattern RUNS = Pattern.compile("number_of_executed_units: (\\d+)");

    private final FuzzTarget target;
    private final Path corpus;
    private final Path findings;
    private final Path log;

    private FuzzCampaign(FuzzTarget target) throws IOException {
        this.target = target;
        this.corpus = Files.createDirectories(WORK.resolve(target.directoryName()));
        this.findings = Files.createDirectories(FINDINGS.resolve(target.directoryName()));
        this.log = WORK.resolve(target.directoryName() + ".log");
    }

    /** Takes the seconds for each target, and {@code all} or the targets' names with commas between them. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        int seconds = Integer.parseInt(arguments[0]);
        if (seconds < 1) {
            throw new IllegalArgumentException("fuzz.seconds must be at least 1");
        }
        boolean clean = true;
        for (FuzzTarget target : targets(arguments[1])) {
            FuzzCampaign campaign = new FuzzCampaign(target);
            clean &= campaign.fuzz(seconds);
            clean &= campaign.compareVerifiers();
        }
        System.exit(clean ? 0 : 1);
    }

    static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static List<FuzzTarget> targets(String names) {
        if (names.equals("all")) {
            return List.of(FuzzTarget.values());
        }
        return Stream.of(names.toUpperCase(Locale.ROOT).split(",", -1))
                .map(FuzzTarget::valueOf)
                .toList();
    }

    private boolean fuzz(int seconds) throws IOException, InterruptedException {
        for (byte[] seed : target.seeds()) {
            Files.write(corpus.resolve(Sha256.of(seed).hex()), seed);
        }
        int exit = new ProcessBuilder(jazzer(seconds))
                .directory(WORK.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        String runs = RUNS.matcher(new String(Files.readAllBytes(log), UTF_8))
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("an unknown number of");
        report(runs + " inputs, " + (exit == 0 ? "no finding" : "FAILED: see " + log + " and " + findings));
        return exit == 0;
    }

    private List<String> jazzer(int seconds) {
        List<String> command = new ArrayList<>(List.of(Programs.java(), "-XX:+UseSerialGC", "-Xmx512m"));
        command.addAll(List.of(
                "-Dsporf.test.root=" + TestData.root(),
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzTarget.class.getName(),
                "--target_args=" + target.name(),
                "--instrumentation_includes=dev.sporf.**",
                "--custom_hook_includes=dev.sporf.**",
                "-max_total_time=" + seconds,
                "-timeout=30",
                "-print_final_stats=1",
                "-artifact_prefix=" + findings + "/",
                corpus.toString()));
        return command;
    }

    private boolean compareVerifiers() throws IOException {
        List<Path> inputs = filesIn(corpus);
        int failed = 0;
        for (Path file : inputs) {
            byte[] input = Files.readAllBytes(file);
            try {
                target.compareVerifiers(input);
            } catch (AssertionError | RuntimeException e) {
                failed++;
                Path kept = Files.write(findings.resolve("verifiers-" + file.getFileName()), input);
                report("FAILED on " + kept + ": "
                        + String.join(" ", e.toString().lines().limit(3).toList()));
            }
        }
        report("a corpus of " + inputs.size() + ", of which the verifiers failed on " + failed);
        return failed == 0;
    }

    private void report(String what) {
        System.out.println(target.directoryName() + ": " + what);
    }
}
