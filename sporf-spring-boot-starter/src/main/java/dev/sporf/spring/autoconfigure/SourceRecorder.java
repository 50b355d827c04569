package dev.sporf.spring.autoconfigure;

import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.sources.RequestSources;
import dev.sporf.spring.CheckedExchange;
import dev.sporf.spring.internal.ServedRequest;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Sourcing;
import dev.sporf.verifier.internal.message.Target;
import java.util.Map;
import java.util.function.Consumer;

/** Lists each exchange of a client with {@code sources} in the response that it is made for, or refuses the call. */
final class SourceRecorder implements CallListener {
    /** The signature covers a body by its digest. */
    private static final Bytes NO_BODY = Bytes.of(new byte[0]);

    @Override
    public Consumer<CheckedExchange> begin(NamedClient client, Map<String, Object> requestAttributes) {
        if (!client.properties().sources()) {
            return exchange -> {};
        }
        RequestSources sources = ServedRequest.sources();
        if (sources == null) {
            throw new IllegalStateException("The client \"" + client.name() + "\" lists its calls as sources, but the"
                    + " thread \"" + Thread.currentThread().getName() + "\" works for no request. Use a task executor"
                    + " that is a bean, or SourceTracking. For work of no request, define a client without sources");
        }
        sources.requireRoom(client.name());
        Sourcing sourcing = new Sourcing(client.name(), client.properties().disclose());
        return exchange -> sources.add(list(sourcing, exchange));
    }

    private static SourceList list(Sourcing sourcing, CheckedExchange exchange) {
        Target target = Target.of(exchange.uri());
        Fields received = Fields.of(exchange.fields());
        if (exchange.verified().isEmpty()) {
            boolean isRejected = exchange.outcome() == Verdict.Outcome.REJECTED;
            return sourcing.failed(
                    target, isRejected, exchange.reason().map(Reason::toString).orElse(null), received);
        }
        VerifiedResponse verified = exchange.verified().get();
        return sourcing.verified(
                new Request(exchange.method(), target, new Fields(verified.requestFields())),
                new Response(verified.status(), received, NO_BODY),
                new Fields(verified.fields()));
    }
}
