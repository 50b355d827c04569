package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.DigestField;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.stream.StreamField;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Component;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.MessageSignature;
import dev.sporf.verifier.internal.message.Request;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.message.UncheckableException;
import dev.sporf.verifier.internal.upkeep.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** An exchange that has passed steps 1 to 3, which need no proof. It takes step 5 once its key is proved. */
final class SignedExchange {
    static final Set<Integer> OUTAGES = Set.of(502, 503, 504);

    private static final Set<String> CREDENTIALS =
            Set.of("authorization", "proxy-authorization", "cookie", "set-cookie");
    private static final Set<String> SIGNATURE_FIELDS = Set.of("signature-input", "signature", "x-attest-url");

    private static final String BINDING_LOST = ". A server that is older than this client binds no field: upgrade it";

    private final Request request;
    private final Response response;
    private final Optional<String> expectedSubject;
    private final MessageSignature signature;

    private SignedExchange(Exchange exchange, MessageSignature signature) {
        this.request = exchange.sent();
        this.response = exchange.received();
        this.expectedSubject = exchange.subject();
        this.signature = signature;
    }

    static SignedExchange check(Exchange exchange) throws RejectedException {
        SignedExchange signed = new SignedExchange(exchange, findSignature(exchange.received()));
        signed.checkCoverage(Component.required(signed.request, signed.response));
        signed.checkDigest();
        return signed;
    }

    /** Steps 1 and 2 for the head of a stream, which has no digest. */
    static SignedExchange checkHead(Exchange exchange) throws RejectedException {
        Fields fields = exchange.received().fields();
        MessageSignature signature = MessageSignature.find(fields, StreamField.TAG)
                .orElseThrow(() -> new RejectedException(
                        Reason.UNSIGNED,
                        "the response is not a signed stream. Check that the route is signed and answers with"
                                + " text/event-stream, and that no proxy dropped the Signature fields"));
        SignedExchange signed = new SignedExchange(exchange, signature);
        signed.checkCoverage(Component.requiredOfStream(signed.request, signed.response));
        return signed;
    }

    /** What a gateway, or a server that cannot sign just now, answers is no sign of an attack. */
    static void requireNoOutage(Exchange exchange) throws FetchException {
        Response response = exchange.received();
        if (OUTAGES.contains(response.status())
                && MessageSignature.find(response.fields(), Protocol.TAG).isEmpty()) {
            throw new FetchException(
                    "the answer is an unsigned " + response.status() + ": the server cannot sign just now, or a proxy"
                            + " cannot reach it",
                    response.status(),
                    null);
        }
    }

    // Step 1.
    private static MessageSignature findSignature(Response response) throws RejectedException {
        if (response.fields().has(StreamField.NAME)
                && MessageSignature.find(response.fields(), StreamField.TAG).isPresent()) {
            throw new RejectedException(
                    Reason.UNSIGNED,
                    "the response is a stream, whose body is not signed as a whole. Read it with subscribe, or the"
                            + " follow command");
        }
        return MessageSignature.find(response.fields(), Protocol.TAG)
                .orElseThrow(() -> new RejectedException(
                        Reason.UNSIGNED,
                        "the response (status " + response.status() + ", not verified) has no Sporf signature. Check"
                                + " that the handler has @SporfSigned or its path is in sporf.paths, and that no proxy"
                                + " answered in its place or dropped the Signature fields"));
    }

    // Step 2.
    private void checkCoverage(List<Component> required) throws RejectedException {
        for (Component component : required) {
            if (!signature.components().contains(component)) {
                if (component.equals(Component.ofRequest("sporf-nonce"))) {
                    throw new RejectedException(
                            Reason.NOT_COVERED,
                            "the signature does not cover " + component + ": it was made for a request without a"
                                    + " nonce. Look for a cache that ignores Vary, or a proxy that drops Sporf-Nonce");
                }
                throw new RejectedException(
                        Reason.NOT_COVERED,
                        "the signature does not cover " + component + ". Look for a proxy or an outer filter that"
                                + " adds that field to the response, or drops it from the request"
                                + (component.name().equals("sporf-bind") ? BINDING_LOST : ""));
            }
        }
    }

    // Step 3.
    private void checkDigest() throws RejectedException {
        if (Protocol.isBodiless(request.method(), response.status())) {
            if (response.body().length() > 0) {
                throw new RejectedException(
                        Reason.DIGEST_MISMATCH, "a response to HEAD, or with status 204 or 205, may have no body");
            }
            return;
        }
        Hash stated = response.fields()
                .find(Protocol.UNENCODED_DIGEST)
                .flatMap(SignedExchange::sha256)
                .orElseThrow(() -> new RejectedException(
                        Reason.DIGEST_MISMATCH,
                        "the response has no SHA-256 in Unencoded-Digest. Check that no proxy drops that field"));
        if (!stated.equals(Sha256.of(response.body().toArray()))) {
            throw new RejectedException(
                    Reason.DIGEST_MISMATCH,
                    "the body is not the one that Unencoded-Digest names. Look for a proxy or an outer filter that"
                            + " rewrites it");
        }
    }

    private static Optional<Hash> sha256(String field) {
        try {
            return DigestField.sha256(field);
        } catch (MalformedException e) {
            throw new MalformedException(Protocol.UNENCODED_DIGEST + ": " + e.getMessage(), e);
        }
    }

    /**
     * Step 5.
     *
     * @return the hash of the response's leaf
     */
    Hash checkSignature(ProvedKey key, Instant now, Duration maxAge) throws RejectedException {
        if (signature.contradicts(key.leaf().alg())) {
            throw new RejectedException(
                    Reason.BAD_SIGNATURE,
                    "the signature's alg is not its key's, which is "
                            + Text.printable(key.leaf().alg()));
        }
        Hash baseHash = baseHash();
        byte[] value = signature.value().toArray();
        if (!key.verifies(baseHash, value)) {
            if (request.method().equals("HEAD")
                    && key.verifies(baseHash(new Request("GET", target(), request.fields())), value)) {
                throw new RejectedException(
                        Reason.BAD_SIGNATURE,
                        "a proxy or a cache turned this HEAD into a GET, and the server signed its answer to that."
                                + " Send GET, or have HEAD passed on (in nginx, proxy_cache_convert_head off)");
            }
            throw new RejectedException(
                    Reason.BAD_SIGNATURE,
                    "the signature does not match this response to " + Text.printable(request.method()) + " with host "
                            + Text.printable(target().authority()) + " and path " + Text.printable(target().path())
                            + ". If a proxy changes the host or strips a prefix, set sporf.public-url on the server;"
                            + " otherwise the exchange was changed on the way");
        }
        checkAge(key, created(), now, maxAge);
        return Leaves.response(baseHash, value);
    }

    Hash baseHash() throws RejectedException {
        return baseHash(request);
    }

    private Hash baseHash(Request answered) throws RejectedException {
        try {
            return Sha256.of(signature.base(answered, response));
        } catch (UncheckableException e) {
            throw new RejectedException(Reason.BAD_SIGNATURE, "the signature cannot be checked: " + e.getMessage(), e);
        }
    }

    static void checkAge(ProvedKey key, Instant created, Instant now, Duration maxAge) throws RejectedException {
        Instant notAfter = Instant.ofEpochSecond(key.leaf().notAfter());
        if (now.isAfter(notAfter)) {
            throw new RejectedException(
                    Reason.STALE,
                    "the signing key ended at " + notAfter + ", before " + now + ". " + CheckedEpoch.CHECK_CLOCKS);
        }
        Ahead.check("the response's signature", created, now);
        if (now.isAfter(created.plus(maxAge))) {
            throw new RejectedException(
                    Reason.STALE,
                    "the response was signed at " + created + ", more than " + maxAge.toSeconds() + " s before " + now
                            + ". " + CheckedEpoch.CHECK_CLOCKS);
        }
    }

    /** The end of step 5. */
    void checkSubject() throws RejectedException {
        if (expectedSubject.isEmpty()) {
            return;
        }
        Optional<String> subject = decodeSubject();
        if (!subject.equals(expectedSubject)) {
            throw new RejectedException(
                    Reason.WRONG_SUBJECT,
                    "the response was made for "
                            + subject.map(Words::quoted).orElse("no one") + ", not for "
                            + Words.quoted(expectedSubject.get())
                            + ". Check the credentials that were sent; if they are"
                            + " right, they were swapped on the way");
        }
    }

    private Optional<String> decodeSubject() {
        try {
            return response.fields().find(Protocol.SUBJECT).map(PercentEncoding::decode);
        } catch (MalformedException e) {
            throw new MalformedException(Protocol.SUBJECT + ": " + e.getMessage(), e);
        }
    }

    /** Where this response's proofs are. That is never another origin. */
    AttestUrl attestUrl() throws FetchException {
        String field = response.fields()
                .find(Protocol.ATTEST_URL)
                .orElseThrow(() -> new FetchException(
                        "the response has no X-Attest-URL to locate its proofs. Check that no proxy drops that field"));
        AttestUrl url = AttestUrl.parse(field, target());
        if (!url.base().origin().equals(target().origin())) {
            throw new FetchException("X-Attest-URL points to "
                    + Text.printable(url.base().origin()) + ", and proofs are fetched only from the request's origin, "
                    + Text.printable(target().origin()));
        }
        return url;
    }

    Target target() {
        return request.target();
    }

    String keyId() {
        return signature.keyId();
    }

    Instant created() {
        return signature.created();
    }

    Response response() {
        return response;
    }

    Optional<String> expectedSubject() {
        return expectedSubject;
    }

    boolean isForSomeone() {
        return response.fields().has(Protocol.SUBJECT);
    }

    /** Empty also if it does not decode, which only a caller who expects a subject is told. */
    Optional<String> subject() {
        try {
            return decodeSubject();
        } catch (MalformedException e) {
            return Optional.empty();
        }
    }

    /** Empty unless the request has it and the signature covers it. */
    Optional<String> coveredRequestField(String name) {
        return request.fields().find(name).filter(any -> isCoveredOfRequest(name.toLowerCase(Locale.ROOT)));
    }

    Optional<String> coveredResponseField(String name) {
        return response.fields().find(name).filter(any -> isCovered(name.toLowerCase(Locale.ROOT)));
    }

    Fields coveredRequestFields() {
        return request.fields().only(this::isCoveredOfRequest);
    }

    Fields coveredResponseFields() {
        return response.fields().only(this::isCovered);
    }

    // A receipt keeps only what verification reads, so that a secret in a field of any name stays out.

    Request requestToKeep() {
        return new Request(
                request.method(), target(), coveredRequestFields().only(name -> !CREDENTIALS.contains(name)));
    }

    Response responseToKeep() {
        Fields kept = response.fields()
                .only(name -> SIGNATURE_FIELDS.contains(name) || (isCovered(name) && !CREDENTIALS.contains(name)));
        return new Response(response.status(), kept, response.body());
    }

    private boolean isCoveredOfRequest(String field) {
        return signature.components().contains(Component.ofRequest(field));
    }

    private boolean isCovered(String responseField) {
        return signature.components().contains(Component.ofResponse(responseField));
    }
}
