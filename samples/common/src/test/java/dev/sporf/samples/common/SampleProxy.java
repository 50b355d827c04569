package dev.sporf.samples.common;

import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.internal.fetch.BodyLimit;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import dev.sporf.verifier.internal.proxy.LocalProxy;
import dev.sporf.verifier.internal.proxy.ProxySettings;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The local proxy in this JVM, with a policy that allows the sample as it is now. */
public final class SampleProxy implements AutoCloseable {
    private final List<String> said = new CopyOnWriteArrayList<>();
    private final LocalProxy proxy;

    /** The upstream is the sample, or what stands in front of it. */
    public SampleProxy(RunningSample sample, URI upstream) throws IOException, VerificationException {
        SporfClient client = SporfClient.of(Policy.trustOnFirstUse(sample.url()).withAnyOrigin());
        proxy = LocalProxy.start(new ProxySettings(
                upstream,
                0,
                () -> client,
                PuzzleSolver.DEFAULT,
                State.PROVISIONAL,
                Optional.empty(),
                BodyLimit.DEFAULT,
                said::add,
                said::add));
    }

    /** The page's URL, through the proxy. */
    public URI url() {
        return URI.create(proxy.browserUrl());
    }

    /** What its terminal would show. */
    public List<String> said() {
        return List.copyOf(said);
    }

    @Override
    public void close() {
        proxy.close();
    }
}
