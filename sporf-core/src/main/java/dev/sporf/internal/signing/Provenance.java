package dev.sporf.internal.signing;

import org.jspecify.annotations.Nullable;

/** What one request's response is made from. A feature leaves it in the request, before the exchange opens. */
public interface Provenance {
    String ATTRIBUTE = Provenance.class.getName();

    Provenance NONE = isStream -> null;

    /** The value of {@code Sporf-Sources} for a head that is being signed; null if it has none. */
    @Nullable
    String forHead(boolean isStream);

    /** The same task, as part of this request on whichever thread it runs. */
    default Runnable carry(Runnable task) {
        return task;
    }
}
