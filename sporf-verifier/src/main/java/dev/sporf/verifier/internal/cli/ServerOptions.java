package dev.sporf.verifier.internal.cli;

import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a server may ask of any client: credentials for its proofs, and solutions to its puzzles. */
final class ServerOptions {
    @Option(
            names = "--proof-header",
            paramLabel = "'NAME: VALUE'",
            description = "A credential for a server with sporf.proofs.access=application. It goes with the requests"
                    + " for proofs, to the URL's origin only. Repeatable.")
    List<String> headers = new ArrayList<>();

    @Mixin
    PuzzleOptions puzzles = new PuzzleOptions();

    ProofClient resources(URI application) {
        Map<String, String> fields = fields(application);
        return ProofClient.of(
                application, ProofCredentials.NONE.with(application, () -> fields), puzzles.solver(application));
    }

    SporfClient client(SporfClient.Builder settings, URI server) {
        Map<String, String> fields = fields(server);
        puzzles.configure(settings, server);
        return settings.proofCredentials(server, () -> fields).build();
    }

    Verifier verifier(Verifier.Builder settings, URI server) {
        Map<String, String> fields = fields(server);
        puzzles.clientKey().ifPresent(key -> settings.clientKey(server, key));
        return settings.maxPuzzleBits(puzzles.anonymous().maxBits())
                .proofCredentials(server, () -> fields)
                .build();
    }

    boolean hasCredentials() {
        return !headers.isEmpty() || puzzles.keyFile != null;
    }

    private Map<String, String> fields(URI server) {
        HttpRequest.Builder checked = HttpRequest.newBuilder(server);
        headers.forEach(header -> RequestOptions.addHeader(checked, "--proof-header", header));
        Map<String, String> fields = new HashMap<>();
        checked.build().headers().map().forEach((name, values) -> {
            fields.put(name, String.join(name.equalsIgnoreCase("Cookie") ? "; " : ", ", values));
        });
        return fields;
    }
}
