package dev.sporf.internal.guard;

/** What a request's solution has earned it: a rank, or a refusal whatever the load. */
public sealed interface Standing permits Standing.Rank, Denial {
    /** Decides how much of a resource a request may draw on. */
    enum Rank implements Standing {
        /** It has no solution, or one that no longer counts. */
        STRANGER,
        PAID,
        KNOWN
    }
}
