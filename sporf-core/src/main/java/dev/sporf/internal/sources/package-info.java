/** A gateway's side of sources: collecting a request's calls to back ends, and relaying the back ends' proofs. */
@NullMarked
package dev.sporf.internal.sources;

import org.jspecify.annotations.NullMarked;
