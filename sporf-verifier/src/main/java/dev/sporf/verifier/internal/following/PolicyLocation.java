package dev.sporf.verifier.internal.following;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.fetch.PuzzleSolver;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a signed policy is published. Nothing rests on who answers there. */
public interface PolicyLocation {
    Duration TIMEOUT = Duration.ofSeconds(30);

    /** What is there now, unverified. */
    byte[] read() throws FetchException;

    static PolicyLocation of(Path file) {
        return () -> {
            try {
                return UserFiles.read(file, PolicyEnvelope.MAX_BYTES);
            } catch (IOException e) {
                throw new FetchException(Text.printable(file.toString()) + ": " + UserFiles.explain(e), 0, e);
            }
        };
    }

    /** Only for one thread at a time. The client is made at the first read. */
    static PolicyLocation of(Target url, Supplier<HttpClient> client) {
        return new PolicyLocation() {
            private @Nullable Http http;

            @Override
            public byte[] read() throws FetchException {
                if (http == null) {
                    http = new Http(client.get(), Clock.systemUTC(), PuzzleSolver.DEFAULT);
                }
                HttpRequest.Builder get = HttpRequest.newBuilder(url.toUri()).header("Cache-Control", "no-cache");
                Fetched answer = http.send(get, PolicyEnvelope.MAX_BYTES, Deadline.after(TIMEOUT));
                if (answer.status() != 200) {
                    String shown = Text.printable(url.origin() + url.path());
                    throw new FetchException("GET " + shown + " answered " + answer.status());
                }
                return answer.body().toArray();
            }
        };
    }
}
