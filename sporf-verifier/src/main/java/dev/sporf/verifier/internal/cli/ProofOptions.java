package dev.sporf.verifier.internal.cli;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** What to send with requests for proofs, for a server that keeps them behind its login. */
final class ProofOptions {
    @Option(
            names = "--proof-header",
            paramLabel = "'NAME: VALUE'",
            description = "A credential for a server with sporf.proofs.access=application. It goes with the requests"
                    + " for proofs, to the URL's origin only. Repeatable.")
    List<String> headers = new ArrayList<>();

    Map<String, String> fields(URI server) {
        HttpRequest.Builder checked = HttpRequest.newBuilder(server);
        headers.forEach(header -> RequestOptions.addHeader(checked, "--proof-header", header));
        Map<String, String> fields = new HashMap<>();
        checked.build().headers().map().forEach((name, values) -> {
            fields.put(name, String.join(name.equalsIgnoreCase("Cookie") ? "; " : ", ", values));
        });
        return fields;
    }
}
