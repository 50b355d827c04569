package dev.sporf.internal.paper.scheme;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Prints the paper's Table 1, and its split of the off-line step, for the profile that {@code -Dprofile} names. JMH runs
 * in this JVM, so that the cells share their safe primes and their compiled code.
 */
public final class TableOne {
    private static final TimeValue ITERATION = TimeValue.milliseconds(Long.getLong("millis", 100));
    private static final int ITERATIONS = 7;
    private static final int SEARCHES = 10;

    private TableOne() {}

    public static void main(String[] args) throws RunnerException {
        Profile profile = Profile.valueOf(System.getProperty("profile", "paper").toUpperCase(Locale.ROOT));
        long start = System.nanoTime();
        SchemeBenchmark.factors(profile);
        System.out.printf(
                Locale.ROOT,
                "%s: two safe primes in %.1f s%n%n",
                Arithmetic.best().name(),
                (System.nanoTime() - start) / 1e9);
        List<SchemeName> names = SchemeName.all().stream()
                .filter(name -> name.profile() == profile)
                .toList();
        warmUp(names);

        row("Scheme", "Key generation, ms", "Off-line/s", "With 2 workers", "On-line/s", "Verify/s", "Bytes");
        row("---", "---", "---", "---", "---", "---", "---");
        for (SchemeName name : names) {
            row(
                    name.toString(),
                    name.isPaperProfile() ? keyGeneration(name) : "",
                    perSecond(step("offLine", name)),
                    perSecond(step("offLine", name).threads(2)),
                    perSecond(step("onLine", name)),
                    perSecond(step("verify", name)),
                    String.valueOf(name.signatureLength()));
        }
        defaultScheme();
        split(names);
    }

    /** Bouncy Castle's curve takes the compiler longest. */
    private static void warmUp(List<SchemeName> names) throws RunnerException {
        for (SchemeName name : names) {
            if (name.scheme().equals("cs-dl2")) {
                run(step("verify", name).warmupIterations(10));
                run(step("offLine", name));
            }
        }
    }

    private static void defaultScheme() throws RunnerException {
        row(
                "ecdsa-p256-sha256",
                millis(benchmark("SchemeBenchmark.ecdsaKeyGeneration")),
                perSecond(benchmark("KeyBenchmark.offLine").param("kernel", "auto")),
                perSecond(benchmark("KeyBenchmark.offLine")
                        .param("kernel", "auto")
                        .threads(2)),
                perSecond(benchmark("KeyBenchmark.onLine").param("kernel", "auto")),
                perSecond(benchmark("VerifyBenchmark.bouncyCastleAlone").warmupIterations(15)),
                "64");
    }

    private static void split(List<SchemeName> names) throws RunnerException {
        System.out.println();
        row("Scheme", "Commitment, ms", "Many-times signature, ms");
        row("---", "---", "---");
        for (SchemeName name : names) {
            if (name.oneTime() == SchemeName.OneTime.DL) {
                row(name.toString(), millis(step("commit", name)), millis(step("certify", name)));
            }
        }
    }

    private static String keyGeneration(SchemeName name) throws RunnerException {
        Result<?> result = run(step("keyGeneration", name)
                .mode(Mode.SingleShotTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .warmupIterations(0)
                .measurementIterations(SEARCHES));
        return median("%,.0f", result);
    }

    private static String perSecond(ChainedOptionsBuilder options) throws RunnerException {
        return median("%,.0f", run(options.mode(Mode.Throughput).timeUnit(TimeUnit.SECONDS)));
    }

    private static String millis(ChainedOptionsBuilder options) throws RunnerException {
        return median("%.3f", run(options.mode(Mode.AverageTime).timeUnit(TimeUnit.MILLISECONDS)));
    }

    /** With the standard deviation, as a share of the mean. */
    private static String median(String format, Result<?> result) {
        double spread = 100 * result.getStatistics().getStandardDeviation() / result.getScore();
        return String.format(
                Locale.ROOT, format + " ± %.0f%%", result.getStatistics().getPercentile(50), spread);
    }

    private static ChainedOptionsBuilder step(String method, SchemeName name) {
        return benchmark("SchemeBenchmark." + method).param("scheme", name.toString());
    }

    private static ChainedOptionsBuilder benchmark(String name) {
        return new OptionsBuilder()
                .include("\\." + name + "$")
                .forks(0)
                .warmupIterations(3)
                .warmupTime(ITERATION)
                .measurementIterations(ITERATIONS)
                .measurementTime(ITERATION)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private static Result<?> run(ChainedOptionsBuilder options) throws RunnerException {
        return new Runner(options.build()).runSingle().getPrimaryResult();
    }

    private static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
