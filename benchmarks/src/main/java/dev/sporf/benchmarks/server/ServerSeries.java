package dev.sporf.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.Sporf;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Runs one benchmark server after another in the same JVM, so that all of them have the same compiled code. Each line
 * of its input holds the next one's arguments. It ends with its input.
 */
public final class ServerSeries {
    /** Begins the line that it prints when a server's pool is full. The engine's name follows. */
    public static final String READY = "ready: ";

    private ServerSeries() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String line = input.readLine();
        while (line != null) {
            try (ConfigurableApplicationContext server = BenchmarkServer.start(line.split(" "))) {
                Sporf sporf = server.getBean(Sporf.class);
                // The default scheme's workers may stop short of the last batch.
                double full = sporf.status().poolCapacity() * (line.contains("=ecdsa") ? 0.9 : 1);
                while (sporf.status().poolAvailable() < full) {
                    Thread.sleep(20);
                }
                System.gc();
                System.out.println(READY + sporf.status().engine());
                line = input.readLine();
            }
        }
    }
}
