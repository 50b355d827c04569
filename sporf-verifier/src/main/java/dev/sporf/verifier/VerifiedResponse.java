package dev.sporf.verifier;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A response that has passed verification. It shows only what its signature or static proof covers. Immutable. */
public final class VerifiedResponse {
    /** Takes step 6. */
    interface Sealer {
        ProvedSeal seal() throws VerificationException;
    }

    private final Basis basis;
    private final Sealer sealer;
    private final Optional<ProvedSeal> seal;
    private final Optional<VerifiedResponse> redirect;

    VerifiedResponse(SignedExchange signed, ServerSources.Provisional passed, Sealer sealer) {
        this(new ProvedSignature(signed, passed.key(), passed.sources()), sealer);
    }

    VerifiedResponse(Basis basis, Sealer sealer) {
        this(basis, sealer, Optional.empty(), Optional.empty());
    }

    private VerifiedResponse(
            Basis basis, Sealer sealer, Optional<ProvedSeal> seal, Optional<VerifiedResponse> redirect) {
        this.basis = basis;
        this.sealer = sealer;
        this.seal = seal;
        this.redirect = redirect;
    }

    VerifiedResponse sealedBy(ProvedSeal proved) {
        return new VerifiedResponse(basis, sealer, Optional.of(proved), redirect);
    }

    VerifiedResponse reachedThrough(VerifiedResponse hop) {
        return new VerifiedResponse(basis, sealer, seal, Optional.of(hop));
    }

    /**
     * Waits for the seal, for up to the policy's maximum age, and verifies it. Its sources and the redirects that led here
     * are sealed too. Threads that wait at the same time share their requests.
     *
     * @return this response as sealed; at once if it already is
     */
    public VerifiedResponse awaitSeal() throws VerificationException {
        if (state() == State.SEALED) {
            return this;
        }
        VerifiedResponse ready =
                redirect.isPresent() ? reachedThrough(redirect.get().awaitSeal()) : this;
        return ready.sealedBy(sealer.seal());
    }

    /** Whether the response is provisional or sealed. */
    public State state() {
        return seal.isPresent() && tree().isSealed() ? State.SEALED : State.PROVISIONAL;
    }

    /** The URL that was asked for; after redirects, the last one. */
    public String url() {
        return basis.target().url();
    }

    /** The status. An error is verified like any other response. */
    public int status() {
        return basis.response().status();
    }

    /** A copy of the body, without content coding. */
    public byte[] body() {
        return basis.response().body().toArray();
    }

    /** The response's fields that the signature covers, by lower-case name. No others were verified. */
    public Map<String, String> fields() {
        return basis.coveredResponseFields().byName();
    }

    /** The request's fields that the signature covers, by lower-case name. The server saw these as they were sent. */
    public Map<String, String> requestFields() {
        return basis.coveredRequestFields().byName();
    }

    /** The principal for whom the server made the response, decoded. */
    public Optional<String> subject() {
        return basis.subject();
    }

    /** The policy's name for the web server that signed. */
    public String machine() {
        return firstEpoch().web().machine().name();
    }

    /** The weakest root among the web servers and time servers that this verdict rests on. */
    public TrustRoot root() {
        TrustRoot own = tree().weakest(firstEpoch().root().weaker(newestEpoch().root()));
        return redirect.map(hop -> hop.root().weaker(own)).orElse(own);
    }

    /** What was appraised on the web server, or on the source where that was least. */
    public Measured measured() {
        return tree().weakest(firstEpoch().measured());
    }

    /** The exchanges with back ends that the response was made from, if its server lists them. */
    public List<SourceVerdict> sources() {
        return tree().verdicts();
    }

    /** The release that answered; empty if the evidence shows none that the policy lists. */
    public Optional<Release> release() {
        return verdict().release();
    }

    /** The attested time of the seal, or of the key proof while the response is provisional. */
    public Instant attestedAt() {
        return newestEpoch().time();
    }

    /** The report of this verification. */
    public Verdict verdict() {
        return Verdict.verified(state(), Verdict.Facts.of(status(), root(), firstEpoch(), newestEpoch(), tree()));
    }

    /**
     * A receipt for this exchange, with the logs that were appraised. It holds the covered fields only, and never a
     * cookie or credentials. Only the receipt of a sealed response is evidence.
     */
    public Receipt receipt() {
        return basis.receipt(seal);
    }

    @Override
    public String toString() {
        return verdict().toString();
    }

    private SourceTree tree() {
        return seal.map(ProvedSeal::sources).orElse(basis.sources());
    }

    private CheckedEpoch firstEpoch() {
        return seal.map(ProvedSeal::first).orElse(basis.epoch());
    }

    private CheckedEpoch newestEpoch() {
        return seal.map(ProvedSeal::epoch).orElse(basis.epoch());
    }
}
