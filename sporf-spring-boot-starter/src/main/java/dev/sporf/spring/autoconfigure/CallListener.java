package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.CheckedExchange;
import java.util.Map;
import java.util.function.Consumer;

/** A bean that hears of every call of every named client. */
interface CallListener {
    /**
     * Is called on the caller's thread.
     *
     * @return what is told how each of the call's requests has ended: on any thread, but before the caller is
     */
    Consumer<CheckedExchange> begin(NamedClient client, Map<String, Object> requestAttributes);
}
