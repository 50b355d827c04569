package dev.sporf.internal.protocol.puzzle;

import java.math.BigInteger;

/** Bernstein's expanded Rabin-Williams signature: {@code f*s^2 - N*t = e*h}. */
public record FvdsSignature(int e, int f, BigInteger s, BigInteger t) {}
