package dev.sporf.benchmarks.micro;

import dev.sporf.benchmarks.server.OneShotSigner;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One-shot signing of a 350-byte base. */
@State(Scope.Thread)
public class OneShotBenchmark {
    @Param
    public OneShotSigner signer = OneShotSigner.JDK_P256;

    private final byte[] base = new byte[350];
    private UnaryOperator<byte[]> opened = UnaryOperator.identity();

    @Setup
    public void open() {
        opened = signer.open();
    }

    @Benchmark
    public byte[] sign() {
        return opened.apply(base);
    }
}
