package dev.sporf.benchmarks.sources;

import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import dev.sporf.verifier.internal.upkeep.Merge;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A chain of three servers and one client, in one process. What is compared takes turns, so load hits both alike. */
public final class ChainBenchmark {
    private static final Duration QUOTE = Duration.ofMillis(700);
    private static final int ROUNDS = Integer.getInteger("rounds", 15);
    private static final int WARM_UP = Integer.getInteger("warm-up", 5000);
    private static final int PER_ROUND = Integer.getInteger("per-round", 100);

    /** The ways for one hop to call the next, and their properties. */
    private static final Map<String, List<String>> CLIENTS = Map.of(
            "listing", List.of("sources=true"),
            "disclosing", List.of("sources=true", "disclose=true"),
            "unlisted", List.of("until=provisional"),
            "waiting", List.of("until=sealed"));

    private final Path directory =
            Files.createTempDirectory(Files.createDirectories(Path.of("benchmarks/target")), "chain");
    private final Path policy = directory.resolve("policy.json");
    private final List<Hop> hops = new ArrayList<>();
    private PolicyDocument enrolled = PolicyDocument.EMPTY;

    private ChainBenchmark() throws IOException {}

    public static void main(String[] args) throws Exception {
        ChainBenchmark chain = new ChainBenchmark();
        try {
            chain.addHop();
            Hop middle = chain.addHop();
            Hop first = chain.addHop();
            SporfClient client = SporfClient.of(Policy.read(chain.policy));
            printCpu(client, middle);
            printBytes(client, middle);
            chain.printSealing(client, first);
        } finally {
            chain.hops.forEach(Hop::close);
        }
    }

    /** It calls the hop that was added before it. */
    private Hop addHop() throws IOException, VerificationException {
        List<String> properties = new ArrayList<>();
        if (!hops.isEmpty()) {
            List<String> common = List.of("url=" + hops.get(hops.size() - 1).url(""), "policy=" + policy);
            CLIENTS.forEach((name, own) -> Stream.concat(common.stream(), own.stream())
                    .forEach(property -> properties.add("sporf.clients." + name + "." + property)));
        }
        Hop hop = Hop.start(directory.resolve("hop-" + hops.size()), properties);
        hops.add(hop);
        enrol(hop);
        return hop;
    }

    private void enrol(Hop hop) throws IOException, VerificationException {
        PolicyDocument own =
                PolicyReader.read(Policy.trustOnFirstUse(hop.url("")).toJson());
        enrolled = Merge.of(enrolled, own, warning -> {});
        Files.write(policy, PolicyWriter.write(enrolled));
    }

    private static void printCpu(SporfClient client, Hop gateway) throws VerificationException {
        double[] unlisted = new double[ROUNDS];
        double[] added = new double[ROUNDS];
        double[] clientUnlisted = new double[ROUNDS];
        double[] clientAdded = new double[ROUNDS];
        for (int round = -WARM_UP / PER_ROUND; round < ROUNDS; round++) {
            Cpu without = cpu(client, gateway, "/unlisted");
            Cpu with = cpu(client, gateway, "/listing");
            if (round >= 0) {
                unlisted[round] = without.gateway();
                added[round] = with.gateway() - without.gateway();
                clientUnlisted[round] = without.client();
                clientAdded[round] = with.client() - without.client();
            }
        }
        System.out.println("CPU of the request's thread, µs: median (least to most) of the rounds");
        print("Gateway, with a verified call that is not listed", unlisted);
        print("  a source adds", added);
        print("Client, to provisional", clientUnlisted);
        print("  a source adds", clientAdded);
    }

    /** In microseconds for each request. */
    private record Cpu(double gateway, double client) {}

    private static Cpu cpu(SporfClient client, Hop gateway, String path) throws VerificationException {
        long gatewayBefore = gateway.cpuNanos();
        long clientBefore = Hop.threadCpuNanos();
        for (int i = 0; i < PER_ROUND; i++) {
            var unused = get(client, gateway.url(path));
        }
        return new Cpu(
                (gateway.cpuNanos() - gatewayBefore) / 1e3 / PER_ROUND,
                (Hop.threadCpuNanos() - clientBefore) / 1e3 / PER_ROUND);
    }

    private static void printBytes(SporfClient client, Hop gateway) throws VerificationException {
        for (String path : List.of("/unlisted", "/listing", "/disclosing")) {
            VerifiedResponse sealed = get(client, gateway.url(path)).awaitSeal();
            System.out.printf(
                    "%s: %s has %d bytes, and the receipt %d%n",
                    path,
                    SourceList.FIELD,
                    sealed.fields().getOrDefault("sporf-sources", "").length(),
                    sealed.receipt().toJson().length());
        }
    }

    private void printSealing(SporfClient client, Hop first) throws VerificationException {
        List<String> paths = List.of("/alone", "/listing", "/waiting");
        for (String path : paths) {
            var unused = get(client, first.url(path)).awaitSeal();
        }
        hops.forEach(hop -> hop.sporf().delayQuotes(QUOTE));
        double[][] millis = new double[paths.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < paths.size(); i++) {
                long before = System.nanoTime();
                var unused = get(client, first.url(paths.get(i))).awaitSeal();
                millis[i][round] = (System.nanoTime() - before) / 1e6;
            }
        }
        System.out.println("From the request to its seal, ms, at " + QUOTE.toMillis() + " ms a quote");
        print("One server", millis[0]);
        print("Three, with sources", millis[1]);
        print("Three, each waiting for the next one's seal", millis[2]);
    }

    private static VerifiedResponse get(SporfClient client, URI url) throws VerificationException {
        VerifiedResponse response = client.send(HttpRequest.newBuilder(url).build());
        if (response.status() != 200) {
            throw new IllegalStateException(url + " answered " + response.status());
        }
        return response;
    }

    private static void print(String label, double[] values) {
        Arrays.sort(values);
        System.out.printf(
                "%-52s %6.0f (%.0f to %.0f)%n", label, values[values.length / 2], values[0], values[values.length - 1]);
    }
}
