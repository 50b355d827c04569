package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.ErrorPage;

/** A real Tomcat on loopback, without Spring, that signs {@code /api/*} and leaves {@code /plain/*} alone. */
public final class TestServer implements AutoCloseable {
    /** What answers both. */
    @FunctionalInterface
    public interface Handler {
        void handle(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException;
    }

    /** Registers more, after the filter and the handler. */
    @FunctionalInterface
    public interface Extras {
        void register(ServletContext context, Sporf sporf) throws IOException;
    }

    private final Tomcat tomcat = new Tomcat();
    private final Sporf sporf;
    private volatile Handler handler = TestServer::hello;

    private TestServer(Sporf sporf) {
        this.sporf = sporf;
    }

    /** Settings for a software root in {@code directory}, and a quick stop. */
    public static SporfSettings.Builder settings(Path directory) {
        return SporfSettings.builder()
                .stateDir(directory.resolve("state"))
                .poolSize(256)
                .minInterval(Duration.ofMillis(10))
                .linger(Duration.ZERO);
    }

    public static TestServer start(Path directory) throws IOException {
        return start(directory, settings(directory).build());
    }

    public static TestServer start(Path directory, SporfSettings settings) throws IOException {
        return start(directory, settings, (context, sporf) -> {});
    }

    public static TestServer start(Path directory, SporfSettings settings, Extras extras) throws IOException {
        TestServer server = new TestServer(Sporf.create(settings));
        server.sporf.start();
        server.startTomcat(directory, extras);
        return server;
    }

    /** Replaces the handler, which at first answers {@code hello} and the request's body. */
    public TestServer handle(Handler newHandler) {
        handler = newHandler;
        return this;
    }

    public Sporf sporf() {
        return sporf;
    }

    public URI url(String pathAndQuery) {
        return URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + pathAndQuery);
    }

    @Override
    public void close() throws IOException {
        sporf.stop();
        try {
            tomcat.stop();
            tomcat.destroy();
        } catch (LifecycleException e) {
            throw new IOException(e);
        }
    }

    private void startTomcat(Path directory, Extras extras) throws IOException {
        tomcat.setSilent(true);
        tomcat.setBaseDir(directory.toString());
        System.clearProperty("catalina.home"); // Tomcat would recreate an earlier test's directory.
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        context.setAllowCasualMultipartParsing(true);
        ErrorPage errors = new ErrorPage();
        errors.setLocation("/error");
        context.addErrorPage(errors);
        context.addServletContainerInitializer((classes, servlets) -> register(servlets, extras), null);
        try {
            tomcat.start();
        } catch (LifecycleException e) {
            throw new IOException(e);
        }
    }

    private void register(ServletContext context, Extras extras) throws ServletException {
        SporfFilter.builder(sporf)
                .subjects(request -> request.getHeader("Test-User"))
                .install(context, "/api/*");
        addServlet(context, "handler", (request, response) -> handler.handle(request, response), "/api/*", "/plain/*");
        addServlet(context, "error", (request, response) -> response.getWriter().print("error page"), "/error");
        try {
            extras.register(context, sporf);
        } catch (IOException e) {
            throw new ServletException(e);
        }
    }

    private static void addServlet(ServletContext context, String name, Handler handler, String... patterns) {
        var servlet = context.addServlet(name, new HttpServlet() {
            private static final long serialVersionUID = 1L;

            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response)
                    throws IOException, ServletException {
                handler.handle(request, response);
            }
        });
        servlet.setAsyncSupported(true);
        servlet.addMapping(patterns);
    }

    private static void hello(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain");
        response.getOutputStream().write("hello".getBytes(UTF_8));
        request.getInputStream().transferTo(response.getOutputStream());
    }
}
