package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Nginx;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The consumer under a context path, behind nginx with the documented configuration and a certificate of its own. */
final class ProxiedApp implements AutoCloseable {
    /** Settings that break signatures, and that the documented file must override. */
    private static final String INHERITED = """
            charset koi8-r;
            charset_types *;
            proxy_intercept_errors on;
            error_page 404 /missing.html;
            proxy_redirect ~^(.*)$ $1?rewritten;
            """;

    private static final String STORE_PASSWORD = "changeit";

    private final Path directory;
    private final int port = Programs.freePort();
    private ConsumerApp app;
    private Nginx nginx;
    private HttpClient client;
    private Policy policy;

    private ProxiedApp(Path directory) throws IOException {
        this.directory = directory;
    }

    static ProxiedApp start(Stack stack, Path directory) throws Exception {
        Programs.require("nginx", "nginx");
        ProxiedApp proxied = new ProxiedApp(directory);
        try {
            proxied.launch(stack);
        } catch (Exception | AssertionError e) {
            proxied.close();
            throw e;
        }
        return proxied;
    }

    /** Where clients see a target of the application. */
    URI url(String target) {
        return URI.create("https://localhost:" + port + "/shop/app" + target);
    }

    /** The same target, past nginx. */
    URI directUrl(String target) {
        return URI.create("http://127.0.0.1:" + app.port() + "/app" + target);
    }

    /** A client that trusts the certificate. */
    HttpClient client() {
        return client;
    }

    Policy policy() {
        return policy;
    }

    private void launch(Stack stack) throws Exception {
        client = HttpClient.newBuilder().sslContext(trusting(newCertificate())).build();
        app = ConsumerApp.start(
                stack,
                "sporf.public-url=https://localhost:" + port + "/shop",
                "server.forward-headers-strategy=framework",
                "server.request.header.forwarded.use-prefix=true",
                "server.servlet.context-path=/app",
                "server.compression.enabled=false");
        nginx = Nginx.start(directory, INHERITED + documentedConfiguration());
        policy = enrol();
    }

    /** The file as it is shipped, but for its addresses. */
    private String documentedConfiguration() throws IOException {
        String shipped = Files.readString(TestData.root().resolve("docs/nginx.conf"));
        assertThat(shipped).containsOnlyOnce("listen ").contains("listen 443 ", "server 127.0.0.1:8080;");
        return shipped.replace("listen 443 ", "listen 127.0.0.1:" + port + " ")
                .replace("server 127.0.0.1:8080;", "server 127.0.0.1:" + app.port() + ";")
                .replace("X-Forwarded-Host shop.example;", "X-Forwarded-Host localhost:" + port + ";");
    }

    private KeyStore newCertificate() throws Exception {
        String options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
                + " -addext subjectAltName=DNS:localhost -keyout shop.example.key -out shop.example.crt";
        List<String> command = new ArrayList<>(List.of(options.split(" ")));
        command.add(0, Programs.require("openssl", "openssl").toString());
        run(command);

        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream certificate = Files.newInputStream(directory.resolve("shop.example.crt"));
                OutputStream store = Files.newOutputStream(directory.resolve("trusted.p12"))) {
            trusted.setCertificateEntry(
                    "shop", CertificateFactory.getInstance("X.509").generateCertificate(certificate));
            trusted.store(store, STORE_PASSWORD.toCharArray());
        }
        return trusted;
    }

    private static SSLContext trusting(KeyStore trusted) throws GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return tls;
    }

    /** With the command line, through the proxy, as an operator would. */
    private Policy enrol() throws Exception {
        List<String> command = new ArrayList<>(Service.jarCommand(
                "sporf-verifier/target/sporf-verifier.jar",
                "enroll",
                url("").toString(),
                "--policy=policy.json",
                "--allow-software"));
        command.add(1, "-Djavax.net.ssl.trustStore=trusted.p12");
        command.add(1, "-Djavax.net.ssl.trustStorePassword=" + STORE_PASSWORD);
        run(command);
        return Policy.read(directory.resolve("policy.json"));
    }

    private void run(List<String> command) throws Exception {
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
    }

    @Override
    public void close() {
        if (nginx != null) {
            nginx.close();
        }
        if (app != null) {
            app.close();
        }
    }
}
