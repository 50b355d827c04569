package dev.sporf.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One nginx process, with all its files in a directory and no need of privileges. Skips the test without nginx. */
public final class Nginx implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr notice;
            events {}
            http {
                access_log off;
                client_body_temp_path body;
                proxy_temp_path proxy;
                fastcgi_temp_path fastcgi;
                scgi_temp_path scgi;
                uwsgi_temp_path uwsgi;
            %s
            }
            """;

    private final Service service;

    private Nginx(Service service) {
        this.service = service;
    }

    /**
     * Returns once nginx listens.
     *
     * @param http the rest of the {@code http} block, whose servers should listen on loopback
     */
    public static Nginx start(Path directory, String http) throws IOException {
        String program = Programs.require("nginx", "nginx").toString();
        Files.writeString(directory.resolve("nginx.conf"), CONFIGURATION.formatted(http));
        Service service =
                Service.start(directory, List.of(program, "-e", "stderr", "-p", directory + "/", "-c", "nginx.conf"));
        try {
            service.awaitOutput("(using the \"\\w+\" event method)"); // Logged after the ports are bound.
        } catch (IOException | RuntimeException | AssertionError e) {
            service.close();
            throw e;
        }
        return new Nginx(service);
    }

    @Override
    public void close() {
        service.close();
    }
}
