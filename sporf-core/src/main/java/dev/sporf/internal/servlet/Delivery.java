package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.Problem;
import dev.sporf.internal.protocol.wire.Text;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs a held response and gives it to the container. */
final class Delivery {
    private static final Logger log = LoggerFactory.getLogger(Delivery.class);

    /** How long a finished response waits when no key is live. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Signing signing;
    private final ClientRequest client;
    private final @Nullable String subject;
    private final Reservation reservation;

    Delivery(Signing signing, ClientRequest client, @Nullable String subject, Reservation reservation) {
        this.signing = signing;
        this.client = client;
        this.subject = subject;
        this.reservation = reservation;
    }

    void deliver(ExchangeResponse held) throws IOException {
        HeldBody body = held.take();
        if (body == null) {
            return;
        }
        HttpServletResponse response = (HttpServletResponse) held.getResponse();
        boolean isBodiless = Protocol.isBodiless(client.method(), response.getStatus());
        boolean isCoded = ResponseFields.hasTransferCoding(response);
        ResponseFields.dropFraming(response);
        String failure = body.failure();
        if (failure != null) {
            fail(response, failure);
        } else if (response.getStatus() == HttpServletResponse.SC_NOT_MODIFIED) {
            notModified(response);
        } else if (isCoded && !isBodiless) {
            fail(response, "it has a Transfer-Encoding other than chunked");
        } else if (body.missing() > 0 && !isBodiless) {
            sendUnsignable(response, body, "its body is " + body.missing() + " bytes short of its Content-Length");
        } else {
            signAndSend(response, body);
        }
    }

    /** Caches merge a 304's fields into what they hold, so it carries no digest and no signature. */
    private void notModified(HttpServletResponse response) throws IOException {
        if (client.nonce() == null) {
            Caching.varyOnNonce(response);
            return;
        }
        String cause = "it is a 304, and a request with Sporf-Nonce must be answered in full";
        if (signing.sendUnsigned()) {
            logUnsigned(client, cause);
        } else {
            fail(response, cause);
        }
    }

    private void signAndSend(HttpServletResponse response, HeldBody body) throws IOException {
        Hash digest = null;
        if (!Protocol.isBodiless(client.method(), response.getStatus())) {
            try {
                digest = UnencodedDigest.of(
                        body,
                        response.getHeader("Content-Encoding"),
                        signing.limits().maxBodySize());
            } catch (IOException e) {
                sendUnsignable(response, body, String.valueOf(e.getMessage()));
                return;
            }
        }
        if (sign(response, digest) || signing.sendUnsigned()) {
            send(response, body);
        } else {
            log.error("No key was live to sign the answer to {} {}", client.method(), Text.printable(client.path()));
            ExchangeResponse.clearContent(response);
            Problems.send(
                    response, new Problem(503, "The request was carried out, but no key was live to sign the answer."));
        }
    }

    private boolean sign(HttpServletResponse response, @Nullable Hash digest) {
        ResponseFields.prepare(response, client, subject);
        SignatureBase base = SignatureBase.of(client, response, digest);
        Duration patience = signing.sendUnsigned() || !signing.gate().isOpen() ? Duration.ZERO : PATIENCE;
        Signed signed = signing.signer().sign(base.lines(), base.components(), Tag.RESPONSE, reservation, patience);
        if (signed == null) {
            return false;
        }
        ResponseFields.addSignature(response, client, base.digestField(), signed);
        Cors.shareWithAllowedOrigin(response, signing.origins());
        FieldsSigner.addIfAsked(signing.signer(), client, response, signed);
        return true;
    }

    private void send(HttpServletResponse response, HeldBody body) throws IOException {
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

    private void sendUnsignable(HttpServletResponse response, HeldBody body, String cause) throws IOException {
        if (signing.sendUnsigned()) {
            logUnsigned(client, cause);
            send(response, body);
        } else {
            fail(response, cause);
        }
    }

    /** Answers with a problem in place of what the handler made, and signs that. */
    private void fail(HttpServletResponse response, String cause) throws IOException {
        logUnsignable(client, cause);
        ExchangeResponse.clearContent(response);
        response.setStatus(500);
        response.setContentType(Problem.MEDIA_TYPE);
        response.setHeader("Cache-Control", "no-store");
        Problem problem =
                new Problem(500, "The request was carried out, but its answer cannot be signed: " + cause + ".");
        signAndSend(response, HeldBody.of(Json.write(problem.toJson())));
    }

    static void logUnsignable(ClientRequest client, String cause) {
        log.error("Cannot sign the answer to {} {}: {}", client.method(), Text.printable(client.path()), cause);
    }

    static void logUnsigned(ClientRequest client, String cause) {
        log.warn("Sending the answer to {} {} unsigned: {}", client.method(), Text.printable(client.path()), cause);
    }
}
