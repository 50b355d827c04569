package dev.sporf.verifier.internal.download;

/** A mirror's copies of the content and of its tree. Either may serve when the other does not. */
record Mirror(MirrorFile content, MirrorFile tree) {}
