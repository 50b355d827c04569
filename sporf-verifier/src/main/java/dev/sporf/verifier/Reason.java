package dev.sporf.verifier;

import java.util.Locale;

/** Why a response was not verified. Later releases may add reasons. */
public enum Reason {
    /** A field, proof, log or receipt does not parse. */
    MALFORMED,
    /** The response has no Sporf signature. */
    UNSIGNED,
    /** The signature leaves out something that it must cover. */
    NOT_COVERED,
    /** The body is not the one that was signed. */
    DIGEST_MISMATCH,
    /** The policy has no machine with that attestation key and role, and accepts no certificate that it has. */
    UNKNOWN_MACHINE,
    /** A TPM quote does not verify. */
    BAD_QUOTE,
    /** A PCR that the baseline names is missing or has another value. */
    PCR_NOT_ALLOWED,
    /** A log that the baseline names is missing or is not the one that was quoted. */
    LOG_MISMATCH,
    /** The machine measured something that the baseline does not allow. */
    MEASUREMENT_NOT_ALLOWED,
    /** The machine did not measure something that the baseline requires. */
    MEASUREMENT_MISSING,
    /** The response, its key or a proof is outside the time that the policy allows. */
    STALE,
    /** The machine may not speak for the request's origin. */
    WRONG_ORIGIN,
    /** The key or the response is not in the quoted tree. */
    NOT_INCLUDED,
    /** The policy does not allow the key's signature scheme. */
    SCHEME_NOT_ALLOWED,
    /** The signature does not verify, or cannot be checked. */
    BAD_SIGNATURE,
    /** The response was made for someone other than the expected subject, or on other credentials than the caller's. */
    WRONG_SUBJECT,
    /** The seal is from another machine, run or boot than the key, or an event than its stream's head. */
    WRONG_RUN,
    /** An event of a stream was dropped, repeated or moved. */
    OUT_OF_ORDER,
    /** The server no longer keeps the proof. This alone is no rejection: it goes with {@link UnavailableException}. */
    EXPIRED,
    /** A field of the request was added, changed or dropped on the way. */
    WRONG_REQUEST,
    /** The policy has revoked the machine's key, or its issuer's. */
    REVOKED,
    /** A receipt's policy was not signed by the caller's publishers, or by one that has been revoked or replaced. */
    WRONG_PUBLISHER,
    /** A receipt's policy had expired when its response was made. */
    POLICY_EXPIRED,
    /** The caller demands a release, or a least one, and the server shows another or none. */
    WRONG_RELEASE,
    /** The response lacks a source that the policy requires, or had too many to list. */
    SOURCE_MISSING,
    /** The response lists a source whose answer its caller rejected. */
    SOURCE_REJECTED;

    /** The protocol's name for this reason, such as {@code bad-signature}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
