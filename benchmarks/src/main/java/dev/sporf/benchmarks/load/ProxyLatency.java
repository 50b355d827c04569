package dev.sporf.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.VerificationException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What the local proxy adds to one request at a time. The client, the jar and the server are three processes. */
public final class ProxyLatency {
    private static final int WARM_UP = Integer.getInteger("warm-up", 10_000);
    private static final int ROUNDS = 10;
    private static final int PER_ROUND = 250;

    private ProxyLatency() {}

    public static void main(String[] args) throws IOException, InterruptedException, VerificationException {
        try (ServerProcess server = ServerProcess.start()) {
            Path policy = Files.writeString(
                    Path.of("benchmarks/target/proxy-policy.json"),
                    Policy.trustOnFirstUse(server.url("")).toJson());
            Process proxy = startProxy(server.url(""), policy);
            try {
                compare(server.address(), addressOf(proxy));
            } finally {
                proxy.destroy();
            }
        }
    }

    private static Process startProxy(URI upstream, Path policy) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String jar = "sporf-verifier/target/sporf-verifier.jar";
        return new ProcessBuilder(java, "-jar", jar, "proxy", upstream.toString(), "--policy", policy.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static InetSocketAddress addressOf(Process proxy) throws IOException {
        String line = new BufferedReader(new InputStreamReader(proxy.getInputStream(), UTF_8)).readLine();
        if (line == null) {
            throw new IOException("The proxy did not start");
        }
        URI url = URI.create(line);
        return new InetSocketAddress(url.getHost(), url.getPort());
    }

    private static void compare(InetSocketAddress server, InetSocketAddress proxy) throws IOException {
        long[] direct = new long[ROUNDS * PER_ROUND];
        long[] proxied = new long[direct.length];
        long[] first = new long[WARM_UP];
        try (Connection toProxy = blocking(proxy)) {
            time(toProxy, first, 0, WARM_UP);
            try (Connection toServer = blocking(server)) {
                time(toServer, new long[WARM_UP], 0, WARM_UP);
                for (int round = 0; round < ROUNDS; round++) {
                    time(toServer, direct, round * PER_ROUND, PER_ROUND);
                    time(toProxy, proxied, round * PER_ROUND, PER_ROUND);
                }
            }
        }
        System.out.println("| | p50, ms | p90, ms | p99, ms |\n|---|---|---|---|");
        print("Straight to the server", direct);
        print("Through the proxy", proxied);
        print("Through the proxy, its first 1,000 requests", Arrays.copyOf(first, Math.min(1000, WARM_UP)));
        System.out.printf("%nThe proxy adds %.2f ms at p50%n", percentile(proxied, 50) - percentile(direct, 50));
    }

    private static Connection blocking(InetSocketAddress address) throws IOException {
        Connection connection = new Connection(address);
        connection.channel().configureBlocking(true);
        return connection;
    }

    private static void time(Connection connection, long[] nanos, int from, int count) throws IOException {
        for (int i = from; i < from + count; i++) {
            connection.send(Mode.SIGNED);
            boolean isWhole = false;
            while (!isWhole) {
                isWhole = connection.receive();
            }
            nanos[i] = System.nanoTime() - connection.sentAt();
        }
    }

    private static void print(String label, long[] nanos) {
        System.out.printf(
                "| %s | %.2f | %.2f | %.2f |%n",
                label, percentile(nanos, 50), percentile(nanos, 90), percentile(nanos, 99));
    }

    private static double percentile(long[] nanos, int percent) {
        return Arrays.stream(nanos).sorted().toArray()[nanos.length * percent / 100] / 1e6;
    }
}
