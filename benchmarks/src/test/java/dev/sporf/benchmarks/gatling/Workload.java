package dev.sporf.benchmarks.gatling;

import static io.gatling.javaapi.core.CoreDsl.asLongAs;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.doIf;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.proof.Lease;
import io.gatling.http.response.Response;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.http.HttpProtocolBuilder;
import io.gatling.javaapi.http.HttpRequestActionBuilder;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A closed model: each client has one connection, and asks again as soon as it has its answer. */
final class Workload {
    private static final String CLIENT = "client";

    private final Settings settings;
    private final Sampler sampler;
    private volatile boolean requestFailed;

    Workload(Settings settings, Sampler sampler) {
        this.settings = settings;
        this.sampler = sampler;
    }

    static HttpProtocolBuilder protocol() {
        return http.disableWarmUp()
                .disableFollowRedirect()
                .disableCaching()
                .disableAutoReferer()
                .disableUrlEncoding();
    }

    static PopulationBuilder inTurn(List<PopulationBuilder> remaining) {
        PopulationBuilder first = remaining.get(0);
        return remaining.size() == 1 ? first : first.andThen(inTurn(remaining.subList(1, remaining.size())));
    }

    PopulationBuilder population(Stage stage) {
        URI target = settings.target(stage.mode());
        return scenario(stage.name())
                .exec(session -> session.set(CLIENT, new Client(target)))
                .exec(step(client -> stage.clientStarted()))
                .exec(asLongAs(session -> isSound() && stage.length().isCounted() && stage.isLeading())
                        .on(send(http(stage.name() + ": lead")
                                .get(settings.unsigned().toString()))))
                .exec(asLongAs(session -> isSound()
                                && stage.hasTimeLeft()
                                && client(session).responses() < stage.length().responses())
                        .on(round(stage, target.toString())))
                .exec(asLongAs(session -> isSound() && client(session).hasUnsealed(1))
                        .on(seal(stage, 1)))
                .exec(step(client -> stage.clientEnded()))
                .injectOpen(atOnceUsers(stage.clients()));
    }

    boolean hasFailedRequest() {
        return requestFailed;
    }

    boolean isSound() {
        return !requestFailed && !sampler.hasFailed();
    }

    /** The clock covers a response and its key proof. The wait for a seal shows only in the throughput. */
    private ChainBuilder round(Stage stage, String url) {
        ChainBuilder round = step(Client::startClock).exec(send(response(stage, url)));
        if (stage.mode() == Mode.LEASED) {
            round = exec(doIf(session -> client(session).needsLease()).then(lease(stage)))
                    .exec(round);
        } else if (stage.mode() == Mode.KEY_PROOF) {
            round = round.exec(send(proof(stage.name() + ": key proof", Client::keyProofUrl)));
        }
        round = round.exec(step(client -> stage.answered(client.contentNanos(), client.elapsedNanos())));
        if (stage.mode() == Mode.SEALED) {
            int batch = stage.batch();
            round = round.exec(
                    doIf(session -> client(session).hasUnsealed(batch)).then(seal(stage, batch)));
        }
        return round;
    }

    private HttpRequestActionBuilder response(Stage stage, String url) {
        // Every mode has a transformer, so that Gatling keeps the body, and pays for that, in all of them.
        HttpRequestActionBuilder request = http(stage.name())
                .get(session -> url)
                .transformResponse((response, session) -> inspect(stage, client(session), response));
        if (stage.mode() == Mode.LEASED) {
            request = request.header(Protocol.LEASE, session -> client(session).lease());
        }
        return stage.mode().isSigned() ? request.sign(sampler::bind) : request;
    }

    private Response inspect(Stage stage, Client client, Response response) {
        client.countResponse();
        if (stage.mode().isSigned() && response.status().code() == 200) {
            sampler.offer(stage, response);
            client.received(stage.mode(), response.headers());
        }
        return response;
    }

    private ChainBuilder lease(Stage stage) {
        String url = settings.service() + Protocol.RESOURCES + Lease.RESOURCE + "?keys=" + stage.batch();
        HttpRequestActionBuilder request = proof(stage.name() + ": lease", client -> url)
                .transformResponse((response, session) -> {
                    if (response.status().code() == 200) {
                        stage.leased(client(session).elapsedNanos());
                        client(session).leased(new String(response.body().bytes(), ISO_8859_1));
                    }
                    return response;
                });
        return step(Client::startClock).exec(send(request));
    }

    private ChainBuilder seal(Stage stage, int count) {
        return send(proof(stage.name() + ": seal", client -> client.takeSealUrl(count)));
    }

    private ChainBuilder send(HttpRequestActionBuilder request) {
        return exec(request.check(status().is(200))).exec(this::noteFailure).exitHereIfFailed();
    }

    private Session noteFailure(Session session) {
        if (session.isFailed()) {
            requestFailed = true;
        }
        return session;
    }

    private static HttpRequestActionBuilder proof(String name, Function<Client, String> url) {
        return http(name).get(session -> url.apply(client(session)));
    }

    private static ChainBuilder step(Consumer<Client> action) {
        return exec(session -> {
            action.accept(client(session));
            return session;
        });
    }

    private static Client client(Session session) {
        return session.get(CLIENT);
    }
}
