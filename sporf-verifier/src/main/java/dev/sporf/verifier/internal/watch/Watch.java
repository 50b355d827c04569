package dev.sporf.verifier.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.Threads;
import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.Verdict;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Checks each URL on a thread of its own, so that one that hangs delays no other. */
public final class Watch implements AutoCloseable {
    private static final int MAX_SCRAPES = 8;
    private static final Duration MAX_WEBHOOK_PAUSE = Duration.ofSeconds(10);

    /** What to watch, and whom to tell. Each of the changes is one line. */
    public record Plan(
            List<Probe> probes,
            PolicySource policy,
            Duration interval,
            Optional<EvidenceDirectory> evidence,
            Optional<URI> webhook,
            Consumer<String> changes,
            Consumer<String> warnings) {}

    private interface Step {
        void take() throws InterruptedException;
    }

    private final Plan plan;
    private final Metrics metrics;
    private final Optional<Webhook> webhook;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("sporf-watch"));
    private final CompletableFuture<Void> fault = new CompletableFuture<>();
    private Optional<HttpServer> server = Optional.empty();

    public Watch(Plan plan) {
        Duration pause = plan.interval().compareTo(MAX_WEBHOOK_PAUSE) < 0 ? plan.interval() : MAX_WEBHOOK_PAUSE;
        this.plan = plan;
        this.metrics = new Metrics(plan.probes().stream().map(Probe::url).toList());
        this.webhook = plan.webhook().map(url -> new Webhook(url, pause, plan.warnings()));
    }

    /** Serves {@code /metrics}, and returns where. */
    public InetSocketAddress listen(InetSocketAddress address) throws IOException {
        // The JDK's server has no other way to drop a client that says nothing.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        HttpServer listening = HttpServer.create(address, MAX_SCRAPES);
        listening.createContext("/metrics", this::scrape);
        listening.setExecutor(Threads.upTo(MAX_SCRAPES, "sporf-metrics"));
        listening.start();
        server = Optional.of(listening);
        return listening.getAddress();
    }

    /** Runs until it is interrupted. A fault of its own ends it, since a gauge that stood still would say all is well. */
    public void run() throws InterruptedException, ExecutionException {
        webhook.ifPresent(hook -> repeat(hook::deliverNext));
        for (Probe probe : plan.probes()) {
            repeat(() -> {
                long next = System.nanoTime() + plan.interval().toNanos();
                check(probe);
                TimeUnit.NANOSECONDS.sleep(next - System.nanoTime());
            });
        }
        fault.get();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.ifPresent(listening -> listening.stop(0));
    }

    private void repeat(Step step) {
        threads.execute(() -> {
            try {
                while (!threads.isShutdown()) {
                    step.take();
                }
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                fault.completeExceptionally(e);
            }
        });
    }

    private void check(Probe probe) {
        notePolicy();
        Probe.Result result = probe.run();
        if (threads.isShutdown()) {
            return; // The interrupt made it fail.
        }
        Check check = result.check();
        Optional<Check> before = metrics.record(check);
        boolean isChange = before.filter(check::hasStateOf).isEmpty();
        if (isChange) {
            plan.changes().accept(check.toString());
            if (before.isPresent() || !check.isSealed()) {
                webhook.ifPresent(hook -> hook.add(check));
            }
        }
        if (check.outcome() == Verdict.Outcome.REJECTED && plan.evidence().isPresent()) {
            try {
                plan.evidence().get().keep(check, result.evidence().get(), !isChange);
            } catch (IOException e) {
                plan.warnings().accept("The evidence could not be kept: " + Text.printable(UserFiles.explain(e)));
            }
        }
    }

    private void notePolicy() {
        try {
            plan.policy().current().expires().ifPresent(metrics::policyExpires);
        } catch (UnavailableException e) {
            // The check reports it, and the last time that is known runs out.
        }
    }

    private void scrape(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = metrics.toText(Instant.now()).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", Metrics.MEDIA_TYPE);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
