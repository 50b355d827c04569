package dev.sporf.benchmarks.gatling;

import static io.gatling.javaapi.core.CoreDsl.asLongAs;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.doIf;
import static io.gatling.javaapi.core.CoreDsl.doIfOrElse;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.pace;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.header;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

import dev.sporf.benchmarks.gatling.Payments.Identity;
import dev.sporf.benchmarks.server.RsaClients;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.http.HttpRequestActionBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stages of the puzzle benchmark, in the order in which they are added. Each ends by the clock. */
final class FloodWorkload {
    static final int HONEST_CLIENTS = 100;
    static final Duration HONEST_PACE = Duration.ofMillis(500);

    private static final String STATUS = "status";
    private static final String PUZZLE = "puzzle";
    private static final String COUNTED = "counted";
    private static final String USER = "user";

    /** Clients that ask again as soon as they have their answer. */
    record Crowd(
            int size,
            String route,
            Identity identity,
            @Nullable Supplier<String> solutions,
            IntPredicate expected) {}

    private final Servers servers;
    private final Payments payments;
    private final List<PopulationBuilder> steps = new ArrayList<>();
    private final List<Runnable> pending = new ArrayList<>();

    FloodWorkload(Servers servers, Payments payments) {
        this.servers = servers;
        this.payments = payments;
    }

    PopulationBuilder inTurn() {
        steps.add(scenario("end").exec(run(takePending())).injectOpen(atOnceUsers(1)));
        return Workload.inTurn(steps);
    }

    /** The next stage's users do this first, since a step of its own would cost Gatling over a second. */
    void between(Runnable action) {
        pending.add(action);
    }

    /** Runs them once, and holds every caller until they are done. */
    private Runnable takePending() {
        List<Runnable> actions = new ArrayList<>(pending);
        pending.clear();
        return () -> {
            synchronized (actions) {
                actions.forEach(Runnable::run);
                actions.clear();
            }
        };
    }

    Tally add(Tally tally, Crowd crowd) {
        return add(tally, crowd, 0);
    }

    /** User 0 reads the server's CPU time, the next ones are honest, and the rest are the crowd. */
    Tally add(Tally tally, Crowd crowd, int honest) {
        between(tally::start);
        AtomicInteger users = new AtomicInteger();
        steps.add(scenario("stage " + steps.size())
                .exec(run(takePending()))
                .exec(session -> session.set(USER, users.getAndIncrement()))
                .doIfOrElse(session -> session.getInt(USER) > honest)
                .then(unpaced(tally, crowd))
                .orElse(doIfOrElse(session -> session.getInt(USER) == 0)
                        .then(cpuReader(tally))
                        .orElse(honest(tally, crowd.identity())))
                .injectOpen(atOnceUsers(1 + honest + crowd.size())));
        return tally;
    }

    private ChainBuilder cpuReader(Tally tally) {
        ChainBuilder read = run(() -> tally.readCpu(servers::cpuTime));
        return exec(pause(tally.lead()), read, pause(tally.length()), read);
    }

    private ChainBuilder unpaced(Tally tally, Crowd crowd) {
        HttpRequestActionBuilder request = request("crowd", crowd.route(), crowd.identity());
        Supplier<String> solutions = crowd.solutions();
        if (solutions != null) {
            request = request.header(PuzzleFields.SOLUTION, session -> solutions.get());
        }
        return asLongAs(session -> tally.hasTimeLeft())
                .on(exec(session -> session.set(STATUS, 0)).exec(request).exec(session -> {
                    tally.answered(crowd.expected().test(session.getInt(STATUS)));
                    return session;
                }));
    }

    /** As a real client: it asks, and solves and asks once more if it is told to. */
    private ChainBuilder honest(Tally tally, Identity identity) {
        HttpRequestActionBuilder first = request("honest", Payments.ROUTE, identity)
                .check(header(PuzzleFields.PUZZLE).optional().saveAs(PUZZLE));
        HttpRequestActionBuilder paid = request("honest, paid", Payments.ROUTE, identity)
                .header(PuzzleFields.SOLUTION, session -> solve(identity, session));
        ChainBuilder visit = exec(session ->
                        session.set(COUNTED, tally.isCounting()).set(STATUS, 0))
                .exec(first)
                .exec(doIf(session -> session.getInt(STATUS) == 429).then(paid))
                .exec(session -> {
                    tally.visited(session.getBoolean(COUNTED), session.getInt(STATUS) == 200);
                    return session;
                });
        return pause(Duration.ZERO, HONEST_PACE)
                .exec(asLongAs(session -> tally.hasTimeLeft()).on(pace(HONEST_PACE), visit));
    }

    private String solve(Identity identity, Session session) {
        return payments.solve(identity, Challenge.parse(session.getString(PUZZLE)));
    }

    private HttpRequestActionBuilder request(String name, String route, Identity identity) {
        HttpRequestActionBuilder request = http(name).get(servers.url() + route).check(status().saveAs(STATUS));
        return identity == Identity.RSA ? request.header(RsaClients.FIELD, payments.rsaSignature()) : request;
    }

    private static ChainBuilder run(Runnable action) {
        return exec(session -> {
            action.run();
            return session;
        });
    }
}
