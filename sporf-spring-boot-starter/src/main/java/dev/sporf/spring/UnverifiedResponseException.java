package dev.sporf.spring;

import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.VerificationException;
import org.springframework.web.client.RestClientException;

/**
 * A response that {@link VerifyingInterceptor} held back, because it was rejected or its proofs could not be had. The
 * request may still have been carried out.
 */
public final class UnverifiedResponseException extends RestClientException {
    private static final long serialVersionUID = 1L;

    private final VerificationException failure;

    UnverifiedResponseException(String message, VerificationException failure) {
        super(message, failure);
        this.failure = failure;
    }

    /** {@return whether the response was rejected or unavailable, and why} */
    public Verdict verdict() {
        return failure.verdict();
    }
}
