package dev.sporf.benchmarks.server;

/**
 * The benchmark's application once for each kind of key isolation, on a port each. They share one JVM, and so its
 * compiled code, since two JVMs differ by more than the kinds do.
 */
public final class IsolationServers {
    private IsolationServers() {}

    public static void main(String[] args) {
        BenchmarkServer.start("--sporf.keys.isolation=process", "--server.port=" + System.getProperty("port.process"));
        BenchmarkServer.start("--sporf.keys.isolation=memory", "--server.port=" + System.getProperty("port.memory"));
        // Last, since this is the port that is waited for.
        BenchmarkServer.start("--sporf.keys.isolation=none");
    }
}
