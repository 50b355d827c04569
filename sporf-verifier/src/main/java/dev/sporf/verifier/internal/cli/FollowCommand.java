package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import dev.sporf.verifier.TrustRoot;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedEvent;
import dev.sporf.verifier.VerifiedStream;
import java.net.http.HttpRequest;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "follow",
        description = {
            "Read a stream of server-sent events, and verify each.",
            "An event's data goes to standard output once it is verified. A stream that the server ends exits 0, and"
                    + " one that is cut exits 3."
        })
final class FollowCommand implements Callable<Integer> {
    @Mixin
    RequestOptions requestOptions = new RequestOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Mixin
    Judging judging = new Judging();

    @Mixin
    BindingOptions binding = new BindingOptions();

    @Option(names = "--reconnect", description = "After a cut, send the request again with Last-Event-ID.")
    boolean reconnect;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many events.")
    long count = Long.MAX_VALUE;

    private final Console console;
    private long shown;

    FollowCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (count < 1) {
            throw Failure.usage("--count must be at least 1");
        }
        Verdict verdict;
        try {
            verdict = follow(subscribe());
        } catch (VerificationException e) {
            verdict = e.verdict();
        }
        console.verdict(verdict, judging.json);
        return judging.exitCode(verdict);
    }

    private VerifiedStream subscribe() throws VerificationException {
        SporfClient.Builder settings = binding.settings(judging.policy.open(console));
        HttpRequest request = requestOptions.toRequest(console.in());
        SporfClient client = serverOptions.client(settings, request.uri());
        try {
            return binding.subject == null ? client.subscribe(request) : client.subscribe(request, binding.subject);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(e);
        }
    }

    private Verdict follow(VerifiedStream first) throws VerificationException {
        VerifiedStream stream = first;
        while (true) {
            try (VerifiedStream open = stream) {
                Optional<Verdict> last = read(open);
                if (last.isPresent()) {
                    return last.get();
                }
            }
            stream = stream.reconnect();
        }
    }

    /** Empty after a cut that is to be mended. A seal that does not come is no cut: reconnecting would skip its event. */
    private Optional<Verdict> read(VerifiedStream stream) throws VerificationException {
        if (stream.lostEvents()) {
            console.warn("Events may be missing here: the stream could not be taken up where it left off.");
        }
        while (true) {
            Optional<VerifiedEvent> next;
            try {
                next = stream.next();
            } catch (UnavailableException e) {
                if (!reconnect) {
                    throw e;
                }
                console.warn("Reconnecting, since " + e.getMessage());
                return Optional.empty();
            }
            if (next.isEmpty()) {
                return Optional.of(stream.verifyEnd(judging.until));
            }
            VerifiedEvent event = judging.until == State.SEALED ? next.get().awaitSeal() : next.get();
            show(event);
            if (shown == count || console.out().checkError()) {
                return Optional.of(event.verdict());
            }
        }
    }

    private void show(VerifiedEvent event) {
        if (shown++ == 0 && event.root() == TrustRoot.SOFTWARE) {
            console.warnOfSoftwareRoot();
        }
        if (judging.json) {
            JsonObject line = new JsonObject().put("verdict", event.state().toString());
            console.json(line.put("event", event.name())
                    .put("id", event.id())
                    .put("data", event.data())
                    .toString());
        } else {
            console.body((event.data() + "\n").getBytes(UTF_8));
        }
    }
}
