package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.proxy.LocalProxy;
import dev.sporf.verifier.internal.proxy.ProxySettings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "proxy",
        description = {
            "Verify a whole site for any browser or program, on loopback.",
            "Nothing that fails or is unsigned is passed on. It runs until it is stopped."
        })
final class ProxyCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;

    @Parameters(paramLabel = "UPSTREAM", description = "The server's URL, with its context path.")
    String upstream = "";

    @Mixin
    PolicySourceOptions policy = new PolicySourceOptions();

    @Option(names = "--port", paramLabel = "N", description = "The port on loopback. By default, any that is free.")
    int port;

    @Option(
            names = "--until",
            paramLabel = "provisional|sealed",
            description = "How far a response is verified before it is passed on. Default: provisional, and a request"
                    + " that may change state waits for the earlier responses' seals.")
    State until = State.PROVISIONAL;

    @Option(
            names = "--subject",
            paramLabel = "NAME",
            description = "The only user for whom a response may be made. By default, whoever the client signs in as.")
    @Nullable
    String subject;

    @Option(
            names = "--exempt",
            paramLabel = "NAME",
            description = "A request field that a gateway on the way may add, change or drop. Repeatable.")
    List<String> exempt = new ArrayList<>();

    @Mixin
    DemandOptions demand = new DemandOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;

    ProxyCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (port < 0 || port > MAX_PORT) {
            throw Failure.usage("--port must be from 0 to " + MAX_PORT);
        }
        ProxySettings settings = settings(upstreamUrl());
        try (LocalProxy proxy = LocalProxy.start(settings)) {
            console.out().println(proxy.url());
            console.err().println("Verifying " + settings.upstream() + ". In a browser, open " + proxy.browserUrl());
            console.err().println("Its state is at " + proxy.url().resolve(LocalProxy.STATUS_PATH));
            new CountDownLatch(1).await();
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "cannot listen on 127.0.0.1:" + port + ": " + e.getMessage(), e);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return Exit.VERIFIED;
    }

    private URI upstreamUrl() {
        try {
            Target target = Target.parse(upstream);
            if (!target.query().isEmpty() || upstream.matches("[^/]*//[^/]*@.*")) {
                throw new MalformedException("expected a URL without a query or credentials");
            }
            return target.toUri();
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "UPSTREAM: " + e.getMessage(), e);
        }
    }

    /** A proxy without a policy still starts, and works once there is one. */
    private void warnAbout(PolicySource source) {
        try {
            if (PolicyReader.read(source.current().toJson()).machines().stream()
                    .anyMatch(machine -> machine.root() == RootKind.SOFTWARE)) {
                console.warnOfSoftwareRoot();
            }
        } catch (UnavailableException e) {
            console.warn("Nothing is passed on yet, since " + e.getMessage());
        }
    }

    private SporfClient client(URI server) {
        PolicySource source = policy.open(console);
        warnAbout(source);
        SporfClient.Builder client = demand.applyTo(SporfClient.builder(source)).httpClient(Http.newDirectClient());
        try {
            client.exemptFields(exempt.toArray(String[]::new));
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, "--exempt: " + e.getMessage(), e);
        }
        return serverOptions.client(client, server);
    }

    /** A signed policy is followed by its client. A plain one gets a new client when its file changes. */
    private Supplier<SporfClient> clients(URI server) {
        if (!policy.isSigned()) {
            return new Rereading<>(policy.plainFile(), () -> client(server), console);
        }
        SporfClient following = client(server);
        return () -> following;
    }

    private ProxySettings settings(URI server) {
        return new ProxySettings(
                server,
                port,
                clients(server),
                serverOptions.puzzles.solver(server),
                until,
                Optional.ofNullable(subject),
                BodyLimit.DEFAULT,
                console.err()::println,
                console::warn);
    }
}
