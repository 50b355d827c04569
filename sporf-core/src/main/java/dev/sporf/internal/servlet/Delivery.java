package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.internal.servlet.body.HeldBody;
import dev.sporf.internal.signing.Caching;
import dev.sporf.internal.signing.FailurePolicy;
import dev.sporf.internal.signing.HeadSigner;
import dev.sporf.internal.signing.RequestFacts;
import dev.sporf.internal.signing.ResponseFields;
import dev.sporf.internal.signing.ResponseHead;
import dev.sporf.internal.signing.UnencodedDigest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs a held response and gives it to the container. */
final class Delivery {
    private static final Logger log = LoggerFactory.getLogger(Delivery.class);

    /** How long a finished response waits when no key is live. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Signing signing;
    private final HeadSigner signer;
    private final RequestFacts client;
    private final HttpServletResponse response;
    private final ResponseHead head;

    Delivery(Signing signing, HeadSigner signer, HttpServletResponse response) {
        this.signing = signing;
        this.signer = signer;
        this.client = signer.request();
        this.response = response;
        this.head = new ServletHead(response, signing.origins());
    }

    void deliver(HeldBody body) throws IOException {
        boolean isCoded = ResponseFields.dropTransferEncoding(head);
        String failure = body.failure();
        if (failure != null) {
            fail(failure);
        } else if (response.getStatus() == HttpServletResponse.SC_NOT_MODIFIED) {
            notModified();
        } else if (isCoded && hasBody()) {
            fail("it has a Transfer-Encoding other than chunked");
        } else if (body.missing() > 0 && hasBody()) {
            sendUnsignable(body, "its body is " + body.missing() + " bytes short of its Content-Length");
        } else {
            signAndSend(body);
        }
    }

    /** Caches merge a 304's fields into what they hold, so it carries no digest and no signature. */
    private void notModified() throws IOException {
        String cause = "it is a 304, and a request with Sporf-Nonce must be answered in full";
        if (client.nonce() == null) {
            Caching.varyOnNonce(head);
        } else if (!signing.onFailure().excuses(client, cause)) {
            fail(cause);
        }
    }

    private void signAndSend(HeldBody body) throws IOException {
        Hash digest = null;
        if (hasBody()) {
            try {
                digest = UnencodedDigest.of(
                        body,
                        response.getHeader("Content-Encoding"),
                        signing.limits().maxBodySize());
            } catch (IOException e) {
                sendUnsignable(body, String.valueOf(e.getMessage()));
                return;
            }
        }
        boolean insists = signing.onFailure().insistsOnKey();
        Duration patience = insists && signing.gate().isOpen() ? PATIENCE : Duration.ZERO;
        if (signer.signWhole(head, digest, patience) || !insists) {
            send(body);
        } else {
            log.error("No key was live to sign the answer to {} {}", client.method(), Text.printable(client.path()));
            ExchangeResponse.clearContent(response);
            Problems.send(
                    response, new Problem(503, "The request was carried out, but no key was live to sign the answer."));
        }
    }

    private boolean hasBody() {
        return !Protocol.isBodiless(client.method(), response.getStatus());
    }

    private void send(HeldBody body) throws IOException {
        if (!ResponseFields.mayHaveContent(response.getStatus())) {
            response.setContentLength(-1); // Jetty would miss the body whose length the handler stated.
            return;
        }
        boolean isHead = client.method().equals("HEAD");
        if (isHead && (body.missing() > 0 || body.length() == 0)) {
            return; // It may state the length of a body that nobody wrote.
        }
        if (body.missing() == 0) {
            response.setContentLength(body.length());
        }
        body.writeTo(response.getOutputStream());
    }

    private void sendUnsignable(HeldBody body, String cause) throws IOException {
        if (signing.onFailure().excuses(client, cause)) {
            send(body);
        } else {
            fail(cause);
        }
    }

    /** Answers with a problem in place of what the handler made, and signs that. */
    private void fail(String cause) throws IOException {
        FailurePolicy.logUnsignable(client, cause);
        ExchangeResponse.clearContent(response);
        response.setStatus(500);
        response.setContentType(Problem.MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        Problem problem =
                new Problem(500, "The request was carried out, but its answer cannot be signed: " + cause + ".");
        signAndSend(new HeldBody(Json.write(problem.toJson())));
    }
}
