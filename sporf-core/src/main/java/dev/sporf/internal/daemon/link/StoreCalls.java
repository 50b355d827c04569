package dev.sporf.internal.daemon.link;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The calls of a {@link SharedStore}, which the daemon makes and the application carries out. */
public final class StoreCalls {
    private StoreCalls() {}

    public static byte[] put(List<SharedStore.Entry> entries) {
        return new Payload()
                .list(
                        entries,
                        (out, entry) ->
                                out.text(entry.key()).bytes(entry.value()).duration(entry.lifetime()))
                .toArray();
    }

    public static byte[] get(List<String> keys, int maxBytes) {
        return new Payload().list(keys, Payload::text).integer(maxBytes).toArray();
    }

    public static byte[] renew(List<String> keys, Duration lifetime) {
        return new Payload().list(keys, Payload::text).duration(lifetime).toArray();
    }

    /** Carries a call out, and returns its reply. */
    public static Frame perform(Frame call, SharedStore store) throws IOException {
        Cursor in = new Cursor(call.payload());
        return switch (call.op()) {
            case STORE_PUT -> {
                store.put(in.list(entry -> new SharedStore.Entry(entry.text(), entry.bytes(), entry.duration())));
                yield call.reply(Frame.EMPTY);
            }
            case STORE_GET ->
                call.reply(new Payload()
                        .list(store.get(in.list(Cursor::text), in.integer()), Payload::bytes)
                        .toArray());
            case STORE_RENEW -> call.reply(store.renew(in.list(Cursor::text), in.duration()));
            default -> throw new MalformedException(call.op() + " is no call to a store");
        };
    }
}
