package dev.sporf.internal.paper.scheme;

import java.math.BigInteger;
import java.util.List;

/** A group of prime order, written additively, whose elements are of type {@code E}. */
interface Group<E> {
    BigInteger order();

    E generator();

    /** Reads an element other than the identity. */
    E read(FixedFields fields, String name);

    /** {@code k·G}, encoded, for a secret {@code k}. */
    byte[] timesGenerator(byte[] k, Keeper keeper);

    /** The sum of each element times its public scalar. */
    E sum(List<E> elements, List<BigInteger> scalars);
}
