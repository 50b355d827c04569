package dev.sporf.internal.daemon.link;

/** All that can be asked over the socket. Nothing here exports a key, signs a bare hash, or names what to quote. */
public enum Op {
    /** Opens a connection with a {@link Hello}. This and the two answers keep their codes in every version. */
    HELLO,
    /** Answers the request with the same id. */
    REPLY,
    /** Answers it with a reason, in words. */
    REFUSAL,

    /** Asks whether a response could be proved now. */
    POLL,
    /** Keeps a one-time key, under this request's id. */
    RESERVE,
    /** Gives up the reservation with this id. It has no answer. */
    CANCEL,
    SIGN,
    SIGN_BLOCK,

    /** Passes on a client's request for a proof. */
    ASK,
    /** Enters a static tree, and waits for its epoch. */
    STATIC_TREE,
    /** Waits until every response so far is sealed. */
    SEAL_ALL,
    /** Waits until the newest epoch has been offered to the shared store. */
    SHARE,
    STATUS,

    /** The daemon's calls to the application's shared store. */
    STORE_PUT,
    STORE_GET,
    STORE_RENEW
}
