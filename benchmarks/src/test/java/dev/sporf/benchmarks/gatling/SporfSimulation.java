package dev.sporf.benchmarks.gatling;

import static io.gatling.javaapi.core.CoreDsl.global;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.Verifier;
import io.gatling.javaapi.core.Simulation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Warms each chosen mode up, then runs each at each number of clients, one stage after another. */
public final class SporfSimulation extends Simulation {
    private static final int MOST_WARM_UP_CLIENTS = 8;

    // Time for a stage's last response and its last seal, each of which gatling.conf gives 30 s.
    private static final Duration OVERRUN = Duration.ofSeconds(65);

    private final Settings settings = Settings.read();
    private final Sampler sampler = new Sampler(verifier(), settings.signed());
    private final Workload workload = new Workload(settings, sampler);
    private final List<Stage> measured = measuredStages();
    private final List<Stage> stages =
            Stream.concat(warmUpStages(), measured.stream()).toList();

    public SporfSimulation() {
        setUp(Workload.inTurn(stages.stream().map(workload::population).toList()))
                .protocols(Workload.protocol())
                .maxDuration(stages.stream()
                        .map(stage -> stage.duration().plus(OVERRUN))
                        .reduce(Duration.ZERO, Duration::plus))
                .assertions(global().failedRequests().count().is(0L));
    }

    @Override
    public void after() {
        if (workload.hasFailedRequest()) {
            // The assertion fails the run, and Gatling's summary names the errors.
            return;
        }
        sampler.finish();
        stages.forEach(Stage::requireEvidence);
        System.out.println("\n" + Stage.HEADING);
        measured.forEach(stage -> System.out.println(stage.row()));
        System.out.println();
    }

    private Stream<Stage> warmUpStages() {
        if (settings.warmUp().isZero()) {
            return Stream.empty();
        }
        int clients = Math.min(MOST_WARM_UP_CLIENTS, Collections.max(settings.clients()));
        return settings.modes().stream().map(mode -> stage(mode + " warm-up", mode, clients, settings.warmUp()));
    }

    /** The modes that are to be compared run next to each other. */
    private List<Stage> measuredStages() {
        List<Stage> all = new ArrayList<>();
        for (int clients : settings.clients()) {
            for (Mode mode : settings.modes()) {
                all.add(stage(mode + " x" + clients, mode, clients, settings.duration()));
            }
        }
        return all;
    }

    private Stage stage(String name, Mode mode, int clients, Duration duration) {
        return new Stage(name, mode, clients, Stage.Length.of(Duration.ZERO, duration), settings.batch());
    }

    private Optional<Verifier> verifier() {
        if (settings.modes().stream().noneMatch(Mode::isSigned)) {
            return Optional.empty();
        }
        return Optional.of(
                Verifier.of(settings.policy().map(SporfSimulation::read).orElseGet(this::trustOnFirstUse)));
    }

    private Policy trustOnFirstUse() {
        System.out.println("No -Dpolicy: trusting " + settings.service() + " on first use, whatever it runs.");
        try {
            return Policy.trustOnFirstUse(settings.service());
        } catch (VerificationException e) {
            throw new RunFailure("Cannot enrol " + settings.service() + ": " + e.getMessage(), e);
        }
    }

    private static Policy read(Path file) {
        try {
            return Policy.read(file);
        } catch (NoSuchFileException e) {
            throw new RunFailure("There is no policy at " + file.toAbsolutePath(), e);
        } catch (IOException | IllegalArgumentException e) {
            throw new RunFailure("Cannot use the policy: " + e.getMessage(), e);
        }
    }
}
