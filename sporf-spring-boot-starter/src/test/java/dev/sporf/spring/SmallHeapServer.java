package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.PuzzleMode;
import dev.sporf.PuzzleSettings;
import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import dev.sporf.SporfTopic;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * What {@link SmallHeapTest} loads, in a process of its own. It signs {@code /api/*}. Its second port has so small a
 * send buffer that a few heartbeats fill it.
 */
final class SmallHeapServer extends HttpServlet {
    static final int PIECES = 300;

    private static final long serialVersionUID = 1L;
    private static final int BACKLOG = 4096;
    // A client here is slow by not reading at all, for as long as a loaded machine takes.
    private static final int TIMEOUT_MILLIS = 300_000;
    // Jetty loses a time-out that fires before it has stored the scheduled task.
    private static final int ASYNC_TIMEOUT_MILLIS = 500;
    private static final int NARROW = 1024;

    private final transient Map<String, SporfTopic> topics = new ConcurrentHashMap<>();

    /** A download is {@link #PIECES} of these, or 15 MB. */
    static byte[] piece() {
        byte[] piece = new byte[50_000];
        new Random(1).nextBytes(piece);
        return piece;
    }

    /** Takes the container, the TPM and the mode of puzzles. */
    public static void main(String[] arguments) throws Exception {
        Sporf sporf = Sporf.create(SporfSettings.builder()
                .tpmDevice(arguments[1])
                .puzzles(PuzzleSettings.builder()
                        .mode(PuzzleMode.valueOf(arguments[2]))
                        .build())
                .poolSize(256)
                .heartbeat(Duration.ofMillis(50))
                .maxStaleness(Duration.ofMinutes(2))
                .build());
        sporf.start();
        ServletContainerInitializer application = (classes, context) -> {
            SporfFilter.install(context, sporf, "/api/*");
            var servlet = context.addServlet("routes", new SmallHeapServer());
            servlet.setAsyncSupported(true);
            servlet.addMapping("/api/*", "/plain/*");
        };
        List<Integer> ports = arguments[0].equals("jetty") ? onJetty(application) : onTomcat(application);
        System.out.println("Wide " + ports.get(0) + ", narrow " + ports.get(1) + ".");
        Thread.sleep(Duration.ofMinutes(10).toMillis());
        System.exit(1); // Its test has died.
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String query = request.getQueryString();
        switch (request.getPathInfo()) {
            case "/download" -> download(request, response, String.valueOf(query));
            case "/at-once" -> response.getOutputStream().write(new byte[16_000_000]);
            case "/upload" -> print(response, request.getInputStream().transferTo(OutputStream.nullOutputStream()));
            case "/events" -> {
                request.startAsync().setTimeout(0);
                response.setContentType("text/event-stream");
                response.flushBuffer();
            }
            case "/subscribe" -> topic(query).subscribe(request, response);
            case "/subscribers" -> print(response, topic(query).subscribers());
            case "/publish" -> topic(query).publish("m".repeat(1_000_000));
            case "/heap" -> {
                ManagementFactory.getMemoryMXBean().gc();
                print(
                        response,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            }
            case "/sending" ->
                print(
                        response,
                        Thread.getAllStackTraces().values().stream()
                                .filter(SmallHeapServer::isSending)
                                .count());
            case "/threads" -> print(response, streamThreads().count());
            case "/stuck" ->
                print(response, streamThreads().filter(SmallHeapServer::isStuck).count());
            default -> print(response, 0);
        }
    }

    private static void download(HttpServletRequest request, HttpServletResponse response, String ending)
            throws IOException {
        byte[] piece = piece();
        for (int i = 0; i < PIECES; i++) {
            response.getOutputStream().write(piece);
        }
        switch (ending) {
            case "exception" -> throw new IOException("for the test");
            case "error" -> throw new AssertionError("for the test");
            case "sendError" -> response.sendError(409);
            case "reset" -> response.reset();
            case "timeout" -> request.startAsync().setTimeout(ASYNC_TIMEOUT_MILLIS);
            case "complete" -> {
                AsyncContext async = request.startAsync();
                async.start(async::complete);
            }
            default -> {}
        }
    }

    private SporfTopic topic(String name) {
        return topics.computeIfAbsent(name, unused -> SporfTopic.create());
    }

    private static Stream<StackTraceElement[]> streamThreads() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getName().equals("sporf-streams"))
                .map(Map.Entry::getValue);
    }

    private static boolean isSending(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().endsWith(".Delivery"));
    }

    private static boolean isStuck(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals("flush"))
                && stack[0].getMethodName().matches("wait0?|park");
    }

    private static void print(HttpServletResponse response, long number) throws IOException {
        response.getOutputStream().write(Long.toString(number).getBytes(US_ASCII));
    }

    private static List<Integer> onTomcat(ServletContainerInitializer application) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(".");
        List<Connector> connectors = List.of(new Connector(), new Connector());
        for (Connector connector : connectors) {
            connector.setPort(0);
            connector.setProperty("address", "127.0.0.1");
            connector.setProperty("acceptCount", Integer.toString(BACKLOG));
            connector.setProperty("connectionTimeout", Integer.toString(TIMEOUT_MILLIS));
            tomcat.getService().addConnector(connector);
        }
        connectors.get(1).setProperty("socket.txBufSize", Integer.toString(NARROW));
        tomcat.addContext("", null).addServletContainerInitializer(application, null);
        tomcat.start();
        return connectors.stream().map(Connector::getLocalPort).toList();
    }

    private static List<Integer> onJetty(ServletContainerInitializer application) throws Exception {
        Server jetty = new Server();
        List<ServerConnector> connectors = List.of(new ServerConnector(jetty), new ServerConnector(jetty));
        for (ServerConnector connector : connectors) {
            connector.setHost("127.0.0.1");
            connector.setAcceptQueueSize(BACKLOG);
            connector.setIdleTimeout(TIMEOUT_MILLIS);
            jetty.addConnector(connector);
        }
        connectors.get(1).setAcceptedSendBufferSize(NARROW);
        ServletContextHandler context = new ServletContextHandler();
        context.addServletContainerInitializer(application);
        jetty.setHandler(context);
        jetty.start();
        return connectors.stream().map(ServerConnector::getLocalPort).toList();
    }
}
