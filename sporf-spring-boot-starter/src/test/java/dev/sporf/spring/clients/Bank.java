package dev.sporf.spring.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.spring.autoconfigure.SporfClientsAutoConfiguration;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.zip.GZIPOutputStream;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.http.client.reactive.ClientHttpConnectorAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestClientAutoConfiguration;
import org.springframework.boot.autoconfigure.web.reactive.function.client.WebClientAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** A signing server behind a relay that can lie, and an application without a web server that has it as a client. */
final class Bank implements AutoCloseable {
    final TestServer server;
    final TamperingRelay relay;
    final Policy policy;
    final Path policyFile;
    final P256PrivateKey publisher = P256PrivateKey.generate();
    final Path publisherFile;

    /** {@code /plain/stalled} ends its answer once it has a permit. */
    final Semaphore stalled = new Semaphore(0);

    Bank(Path directory) throws Exception {
        server = TestServer.start(directory).handle(this::answer);
        relay = new TamperingRelay(server.url("/"));
        policy = Policy.trustOnFirstUse(server.url("")).withAnyOrigin();
        policyFile = Files.writeString(directory.resolve("policy.json"), policy.toJson());
        publisherFile = Files.writeString(
                directory.resolve("bank.pem"), publisher.publicKey().pem());
    }

    static ApplicationContextRunner bareApplication() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        SporfClientsAutoConfiguration.class,
                        RestClientAutoConfiguration.class,
                        WebClientAutoConfiguration.class,
                        ClientHttpConnectorAutoConfiguration.class,
                        SslAutoConfiguration.class));
    }

    /** @param properties without {@code sporf.clients.bank.} */
    ApplicationContextRunner application(String... properties) {
        ApplicationContextRunner application = bareApplication()
                .withPropertyValues("sporf.clients.bank.url=" + relay.url(), "sporf.clients.bank.policy=" + policyFile);
        for (String property : properties) {
            application = application.withPropertyValues("sporf.clients.bank." + property);
        }
        return application;
    }

    static <T> T bean(ApplicationContext context, Class<T> type) {
        return BeanFactoryAnnotationUtils.qualifiedBeanOfType(context.getAutowireCapableBeanFactory(), type, "bank");
    }

    byte[] signedPolicy() {
        Instant now = Instant.now();
        return PolicyEnvelope.unsigned(new PolicyTerm(7, now, now.plusSeconds(3600)), policy.toJson(), List.of())
                .signedBy(publisher)
                .write();
    }

    private void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        switch (request.getPathInfo()) {
            case "/moved" -> {
                response.setStatus(Integer.parseInt(request.getParameter("status")));
                response.setHeader("Location", request.getParameter("to"));
            }
            case "/loop" -> response.sendRedirect("/api/loop");
            case "/policy" -> response.getOutputStream().write(signedPolicy());
            case "/field" -> response.getWriter().print(request.getHeader(request.getParameter("name")));
            case "/gzip" -> {
                response.setHeader("Content-Encoding", "gzip");
                try (OutputStream out = new GZIPOutputStream(response.getOutputStream())) {
                    out.write("z".repeat(20_000).getBytes(UTF_8));
                }
            }
            case "/endless" -> {
                while (!Thread.currentThread().isInterrupted()) {
                    response.getOutputStream().write(new byte[8192]);
                }
            }
            case "/stalled" -> {
                response.flushBuffer();
                stalled.acquireUninterruptibly();
            }
            default -> {
                response.setHeader("ETag", "\"1\"");
                response.getOutputStream().print(request.getMethod());
                request.getInputStream().transferTo(response.getOutputStream());
            }
        }
    }

    @Override
    public void close() throws IOException {
        relay.close();
        server.close();
    }
}
