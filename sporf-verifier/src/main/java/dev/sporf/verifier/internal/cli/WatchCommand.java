package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.watch.EvidenceDirectory;
import dev.sporf.verifier.internal.watch.Probe;
import dev.sporf.verifier.internal.watch.Watch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "watch",
        description = {
            "Fetch and seal each URL again and again, and print one line for each change of state.",
            "It runs until it is stopped."
        })
final class WatchCommand implements Callable<Integer> {
    private static final int MAX_URLS = 256;
    private static final int MAX_PORT = 65_535;

    @Parameters(paramLabel = "URL", arity = "1..*", description = "A signed route that a GET does not change.")
    List<String> urls = new ArrayList<>();

    @Mixin
    PolicySourceOptions policy = new PolicySourceOptions();

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Lifetime.class,
            description = "From one request for a URL to the next. Default: 30s.")
    Duration interval = Duration.ofSeconds(30);

    @Option(names = "--port", paramLabel = "N", description = "Serve Prometheus's /metrics here; 0 for any free port.")
    @Nullable
    Integer port;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "Where --port listens. Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(names = "--evidence", paramLabel = "DIRECTORY", description = "Keep each rejection here, for verify.")
    @Nullable
    Path evidence;

    @Option(
            names = "--max-evidence",
            paramLabel = "MIB",
            description = "How much evidence is kept, in mebibytes. Default: ${DEFAULT-VALUE}.")
    int maxEvidence = 256;

    @Option(names = "--webhook", paramLabel = "URL", description = "Post each change of state here, as JSON.")
    @Nullable
    String webhook;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "A request header. Repeatable.")
    List<String> headers = new ArrayList<>();

    @Mixin
    DemandOptions demand = new DemandOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;

    WatchCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws ExecutionException {
        try (Watch watch = new Watch(plan())) {
            if (port != null) {
                listen(watch, port);
            }
            watch.run();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return Exit.VERIFIED;
    }

    private Watch.Plan plan() {
        List<URI> targets = targets();
        PolicySource source = policy.open(console);
        Verifier verifier = serverOptions.verifier(demand.applyTo(Verifier.builder(source)), targets.get(0));
        ProofClient server = serverOptions.resources(targets.get(0));
        return new Watch.Plan(
                targets.stream()
                        .map(url -> new Probe(request(url), verifier, server))
                        .toList(),
                source,
                interval,
                Optional.ofNullable(evidence).map(this::open),
                Optional.ofNullable(webhook).map(Inputs::url),
                console.out()::println,
                console::warn);
    }

    private List<URI> targets() {
        List<Target> targets =
                urls.stream().map(Inputs::url).map(Target::of).distinct().toList();
        if (targets.size() > MAX_URLS) {
            throw Failure.usage("one watch takes at most " + MAX_URLS + " URLs");
        }
        boolean hasCredentials = !headers.isEmpty() || serverOptions.hasCredentials();
        if (hasCredentials && targets.stream().map(Target::origin).distinct().count() > 1) {
            throw Failure.usage("-H, --proof-header and --client-key are for one origin: run a watch for each");
        }
        return targets.stream().map(Target::toUri).toList();
    }

    private HttpRequest request(URI url) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url);
        headers.forEach(header -> RequestOptions.addHeader(request, "-H", header));
        return request.build();
    }

    private EvidenceDirectory open(Path directory) {
        if (maxEvidence < 1) {
            throw Failure.usage("--max-evidence must be at least 1");
        }
        try {
            return new EvidenceDirectory(directory, (long) maxEvidence << 20);
        } catch (IOException e) {
            throw Failure.cannot("keep evidence in", directory, e);
        }
    }

    private void listen(Watch watch, int wanted) {
        if (wanted < 0 || wanted > MAX_PORT) {
            throw Failure.usage("--port must be from 0 to " + MAX_PORT);
        }
        String shown = Text.printable(host.contains(":") ? "[" + host + "]" : host);
        try {
            int bound = watch.listen(new InetSocketAddress(host, wanted)).getPort();
            console.err().println("Metrics are at http://" + shown + ":" + bound + "/metrics");
        } catch (IOException e) {
            throw new Failure(Exit.USAGE, "cannot listen on " + shown + ":" + wanted + ": " + e.getMessage(), e);
        }
    }
}
