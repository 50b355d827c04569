package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;

/** The values that PCR 10 has had, by the kernel's list. It can move between any two commands, so reading it is no use. */
public interface ImaHeads {
    /** The one in this quote, which {@code isQuoted} recognises, if the list has it now. */
    Optional<Hash> find(QuoteInfo quote, Predicate<Hash> isQuoted) throws IOException;

    /** As {@link #find}, but it gives the list a moment to catch up, and then says why it does not match. */
    Hash require(QuoteInfo quote, Predicate<Hash> isQuoted) throws IOException;
}
