package dev.sporf.samples.mail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The mail sample's jar on swtpm and HTTPS, and a user's proxy. It and the pages share one policy file. */
final class MailSite implements AutoCloseable {
    private static final List<String> TRUSTING =
            List.of("-Djavax.net.ssl.trustStore=tls.p12", "-Djavax.net.ssl.trustStorePassword=password");

    private final Path directory;
    private final Swtpm tpm;
    private final URI url = URI.create("https://127.0.0.1:" + Programs.freePort() + "/");
    private final List<Service> started = new ArrayList<>();
    private Service server;

    MailSite(Path directory) throws IOException {
        this.directory = directory;
        this.tpm = Swtpm.start(directory.resolve("tpm"));
    }

    URI url() {
        return url;
    }

    void start() throws IOException, InterruptedException {
        if (server == null) {
            String keytool = Path.of(Programs.java()).resolveSibling("keytool").toString();
            String options = "-genkeypair -keyalg EC -dname CN=mail -ext san=ip:127.0.0.1 -keystore tls.p12";
            List<String> command = new ArrayList<>(List.of(keytool, "-storepass", "password"));
            command.addAll(List.of(options.split(" ")));
            run(command);
        }
        server = Service.startJar(
                directory,
                "samples/mail/target/mail.jar",
                "--spring.profiles.active=demo",
                "--server.port=" + url.getPort(),
                "--server.ssl.key-store=tls.p12",
                "--server.ssl.key-store-password=password",
                "--samples.policy-file=policy.json",
                "--sporf.tpm.device=" + tpm.device(),
                "--sporf.keys.pool-size=256",
                "--sporf.proofs.linger=0");
        started.add(server);
        server.awaitOutput("(Started MailApplication)");
    }

    /** Allows the server as it is now. */
    void enrol() throws IOException, InterruptedException {
        run(verifier("enroll " + url + " --policy policy.json --first-use"));
    }

    /** Returns the page's URL through it. */
    URI startProxy() throws IOException {
        Service proxy = Service.start(directory, verifier("proxy " + url + " --policy policy.json"));
        started.add(proxy);
        return URI.create(proxy.awaitOutput("In a browser, open (\\S+)\\s"));
    }

    /** From now on, nothing that the server signs gets its seal. */
    void stopTheTpm() {
        tpm.stop();
    }

    void killAndStartAgain() throws IOException, InterruptedException {
        ProcessHandle process = ProcessHandle.of(server.pid()).orElseThrow();
        process.destroyForcibly();
        process.onExit().join();
        tpm.restart();
        start();
    }

    void stop() {
        server.close();
    }

    @Override
    public void close() {
        started.forEach(Service::close);
        tpm.close();
    }

    private static List<String> verifier(String arguments) {
        List<String> command =
                new ArrayList<>(Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", arguments.split(" ")));
        command.addAll(1, TRUSTING);
        return command;
    }

    private void run(List<String> command) throws IOException, InterruptedException {
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
    }
}
