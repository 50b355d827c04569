package dev.sporf.internal.signing;

import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The status and fields of a response that has not been sent. Names are matched in any case. */
public interface ResponseHead {
    int status();

    /** As it will be sent, which need not be how the handler spelt it. */
    @Nullable
    String contentType();

    void dropContentType();

    Collection<String> names();

    @Nullable
    String firstLine(String name);

    Collection<String> lines(String name);

    void set(String name, String value);

    void add(String name, String value);

    /** As {@link #set}, for a value of Sporf's own making, which is printable ASCII. */
    void setOwn(String name, String value);

    /** As {@link #add}, likewise. */
    void addOwn(String name, String value);

    /** Removes the fields whose names, as they are spelt, pass a test. */
    void remove(Predicate<String> isUnwanted);

    /** Lets a page of another origin that may read the response read its signature and proofs too. */
    void shareSignature();
}
