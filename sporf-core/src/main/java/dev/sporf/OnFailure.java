package dev.sporf;

/** What happens to a response that should be signed and cannot be. */
public enum OnFailure {
    /** The client gets an error instead, before the request is carried out if the trouble is known by then. */
    REJECT,

    /** The response goes out without a signature, which verifiers reject. For rolling Sporf out. */
    UNSIGNED
}
