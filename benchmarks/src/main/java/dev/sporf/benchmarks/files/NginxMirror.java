package dev.sporf.benchmarks.files;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** An nginx on loopback that serves a directory, and logs how many bytes of trees it sends. */
public final class NginxMirror implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
                client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
                scgi_temp_path tmp; uwsgi_temp_path tmp;
                log_format bytes $bytes_sent;
                access_log off;
                sendfile on;
                server {
                    listen 127.0.0.1:%d;
                    root .;
                    location ~ [.]tree$ { access_log trees.log bytes; }
                }
            }
            """;

    private final Path directory;
    private final int port;
    private final Process process;

    public NginxMirror(Path directory) throws IOException {
        this.directory = directory;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
        Files.writeString(directory.resolve("nginx.conf"), CONFIGURATION.formatted(port));
        String program = Files.isExecutable(Path.of("/usr/sbin/nginx")) ? "/usr/sbin/nginx" : "nginx";
        this.process = new ProcessBuilder(program, "-e", "stderr", "-p", directory + "/", "-c", "nginx.conf")
                .inheritIO()
                .start();
    }

    public URI url(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    /** With the responses' headers. */
    public long treeBytesSent() throws IOException {
        return Files.readAllLines(directory.resolve("trees.log")).stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
