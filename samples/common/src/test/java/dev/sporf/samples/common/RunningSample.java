package dev.sporf.samples.common;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** A sample in this JVM, on loopback and under a context path, with its files in a directory of the test's. */
public final class RunningSample implements AutoCloseable {
    private final Class<?> application;
    private final List<String> arguments = new ArrayList<>();
    private volatile ConfigurableApplicationContext context;
    private int port;

    private RunningSample(Class<?> application) {
        this.application = application;
    }

    /** Takes arguments such as {@code --spring.profiles.active=demo}. */
    public static RunningSample start(Class<?> application, Path directory, String... arguments) {
        RunningSample sample = new RunningSample(application);
        sample.arguments.addAll(List.of(
                "--server.servlet.context-path=/sample",
                "--samples.data-dir=" + directory.resolve("data"),
                "--sporf.state-dir=" + directory.resolve("sporf"),
                "--sporf.proofs.linger=0",
                "--sporf.keys.pool-size=64"));
        sample.arguments.addAll(List.of(arguments));
        sample.restart();
        return sample;
    }

    /** Gives the sample that next starts in this directory the database that the first release wrote. */
    public static void restoreReleasedDatabase(Path directory, String name) throws IOException {
        Path file = Files.createDirectories(directory.resolve("data")).resolve(name + ".mv.db");
        try (InputStream packed = RunningSample.class.getResourceAsStream("/released/" + name + ".mv.db.gz")) {
            Files.copy(new GZIPInputStream(packed), file);
        }
    }

    /** Stops it if it runs, and starts it on the same port and files. */
    public void restart() {
        close();
        Stream<String> all = Stream.concat(arguments.stream(), Stream.of("--server.port=" + port));
        SpringApplication spring = new SpringApplication(application);
        // The demo panel runs it again to deploy a release, which makes another context.
        spring.addInitializers(next -> context = next);
        spring.run(all.toArray(String[]::new));
        port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** The page's URL, which ends in a slash. */
    public URI url() {
        return URI.create("http://127.0.0.1:" + port + "/sample/");
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
        }
    }
}
