package dev.sporf.internal.daemon.link;

/** The daemon's answer to a poll. The poll itself says whether the application has drained since it saw a stop. */
public enum Readiness {
    FRESH,
    STALE,
    /** It still signs the requests under way, and wants no new ones. */
    STOPPING
}
