package dev.sporf.spring.compat;

import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.zip.GZIPInputStream;

/** A GET with a nonce as it went over the wire, for tests that must see how an answer travelled and verify it too. */
record Observed(HttpResponse<byte[]> wire) {
    static Observed get(HttpClient client, HttpRequest.Builder request) throws Exception {
        Exchange.freshFields(new byte[0]).forEach(request::header);
        return new Observed(client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()));
    }

    String field(String name) {
        return String.join(", ", wire.headers().allValues(name));
    }

    VerifiedResponse sealed(Verifier verifier) throws Exception {
        return sealed(verifier, wire.uri());
    }

    /** Verifies it as the answer to a request for this URL. */
    VerifiedResponse sealed(Verifier verifier, URI url) throws Exception {
        Exchange exchange = Exchange.request(
                        "GET", url, wire.request().headers().map())
                .response(wire.statusCode(), wire.headers().map(), decodedBody());
        return verifier.verify(exchange).awaitSeal();
    }

    private byte[] decodedBody() throws IOException {
        if (!field("Content-Encoding").equals("gzip")) {
            return wire.body();
        }
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(wire.body()))) {
            return gzip.readAllBytes();
        }
    }
}
