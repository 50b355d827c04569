package dev.sporf.benchmarks.gatling;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;

import dev.sporf.benchmarks.gatling.PaperPlan.Round;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.Verifier;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Repeats the paper's Tables 2 and 3 and its Figure 4. {@code -Dschemes} picks among its four schemes. */
public final class PaperSimulation extends Simulation {
    private static final Path TABLES = Path.of("benchmarks/target/schemes-tables.md");
    private static final Path FIGURE = Path.of("benchmarks/target/schemes-latency.svg");
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private final List<Round> rounds;
    private final Servers servers;
    private final Sampler sampler;
    private final Workload workload;

    public PaperSimulation() {
        rounds = PaperPlan.of(schemes());
        servers = new Servers();
        servers.start(new Servers.Keys(PaperPlan.DEFAULT_SCHEME, 1, 65_536, 100));
        System.setProperty("url", servers.url());
        Settings settings = Settings.read();
        sampler = new Sampler(Optional.of(Verifier.of(enrol(settings))), settings.signed());
        workload = new Workload(settings, sampler);

        List<PopulationBuilder> steps = new ArrayList<>();
        for (Round round : rounds) {
            steps.add(restart(round, steps.size()));
            round.stages().forEach(stage -> steps.add(workload.population(stage)));
        }
        setUp(Workload.inTurn(steps)).protocols(Workload.protocol()).maxDuration(LONGEST);
    }

    @Override
    public void after() {
        sampler.finish();
        servers.close();
        if (workload.hasFailedRequest()) {
            throw new RunFailure("A request failed. The log above names it");
        }
        save(rounds);
        System.out.println(PaperTables.of(rounds));
        System.out.println("The tables are in " + TABLES + ", and Figure 4 is in " + FIGURE);
    }

    /** After each server, so that a run that is cut short loses little. */
    private static void save(List<Round> done) {
        done.forEach(round -> round.stages().forEach(Stage::requireEvidence));
        if (done.stream().noneMatch(round -> round.part() == PaperPlan.Part.TABLE_2)) {
            return;
        }
        try {
            Files.writeString(TABLES, PaperTables.of(done));
            Files.writeString(FIGURE, LatencyFigure.of(done));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It blocks one of Gatling's threads, while no stage runs. */
    private PopulationBuilder restart(Round round, int number) {
        return scenario("server " + number)
                .exec(session -> {
                    sampler.drain();
                    if (workload.isSound()) {
                        save(rounds.subList(0, rounds.indexOf(round)));
                        servers.start(round.keys());
                    }
                    return session;
                })
                .injectOpen(atOnceUsers(1));
    }

    private static List<String> schemes() {
        List<String> chosen = List.of(System.getProperty("schemes", String.join(",", PaperPlan.SCHEMES))
                .split(",", -1));
        if (!PaperPlan.SCHEMES.containsAll(chosen)) {
            throw new RunFailure("schemes must be among " + PaperPlan.SCHEMES + ", not " + chosen);
        }
        return chosen;
    }

    /** Every server of the series has the same attestation keys and code, so one policy serves, given their schemes. */
    private static Policy enrol(Settings settings) {
        try {
            String all = PaperPlan.DEFAULT_SCHEME + "\", \"" + String.join("\", \"", PaperPlan.SCHEMES);
            return Policy.parse(
                    Policy.trustOnFirstUse(settings.service()).toJson().replace(PaperPlan.DEFAULT_SCHEME, all));
        } catch (VerificationException e) {
            throw new RunFailure("Cannot enrol the benchmark server: " + e.getMessage(), e);
        }
    }
}
