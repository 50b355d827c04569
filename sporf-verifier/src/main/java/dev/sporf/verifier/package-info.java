/**
 * Verifies that a response came from an enrolled machine that ran allowed software.
 *
 * <p>A {@link dev.sporf.verifier.SporfClient} sends requests and verifies their responses. A {@link
 * dev.sporf.verifier.Verifier} verifies receipts, and exchanges that another HTTP client made. Both judge by a {@link
 * dev.sporf.verifier.Policy}, and either return a {@link dev.sporf.verifier.VerifiedResponse} or throw.
 */
@NullMarked
package dev.sporf.verifier;

import org.jspecify.annotations.NullMarked;
