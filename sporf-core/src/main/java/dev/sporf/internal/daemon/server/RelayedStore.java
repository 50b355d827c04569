package dev.sporf.internal.daemon.server;

import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.StoreCalls;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The shared store, through one application's connection to it. The daemon needs neither its address nor its password. */
final class RelayedStore implements SharedStore {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final String name;
    private final ClientSocket connection;
    private final AtomicInteger ids = new AtomicInteger();
    private final Map<Integer, CompletableFuture<Frame>> calls = new ConcurrentHashMap<>();

    RelayedStore(String name, ClientSocket connection) {
        this.name = Text.printable(name);
        this.connection = connection;
    }

    @Override
    public void put(List<Entry> entries) throws IOException {
        call(Op.STORE_PUT, StoreCalls.put(entries));
    }

    @Override
    public List<byte[]> get(List<String> keys, int maxBytes) throws IOException {
        List<byte[]> values = call(Op.STORE_GET, StoreCalls.get(keys, maxBytes)).read(in -> in.list(Cursor::bytes));
        if (values.size() != keys.size()) {
            throw new IOException("the application gave " + values.size() + " values for " + keys.size() + " keys");
        }
        return values;
    }

    @Override
    public boolean renew(List<String> keys, Duration lifetime) throws IOException {
        return call(Op.STORE_RENEW, StoreCalls.renew(keys, lifetime)).read(Cursor::flag);
    }

    @Override
    public String name() {
        return name;
    }

    boolean isClosed() {
        return connection.isClosed();
    }

    void answered(Frame answer) {
        CompletableFuture<Frame> call = calls.get(answer.id());
        if (call != null) {
            call.complete(answer);
        }
    }

    void close() {
        connection.close(); // First, so that a call that begins now sees it.
        calls.values().forEach(call -> call.cancel(false));
    }

    private Frame call(Op op, byte[] payload) throws IOException {
        if (payload.length > Frame.MAX_PROOF) {
            throw new IOException("a call of " + payload.length + " bytes is too large for the daemon's socket");
        }
        int id = ids.incrementAndGet();
        CompletableFuture<Frame> answer = new CompletableFuture<>();
        calls.put(id, answer);
        try {
            connection.send(() -> new Frame(op, id, payload));
            if (isClosed()) {
                answer.cancel(false);
            }
            return answer.orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join()
                    .granted();
        } catch (CancellationException | CompletionException e) {
            throw new IOException("the application has left, or gave no answer in " + TIMEOUT.toSeconds() + " s", e);
        } finally {
            calls.remove(id);
        }
    }
}
