package dev.sporf.verifier;

import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.util.Optional;

/** What a verified response rests on, and what that covers: a signature, or a place in a static tree. */
interface Basis {
    Target target();

    Response response();

    Fields coveredResponseFields();

    Fields coveredRequestFields();

    Optional<String> subject();

    CheckedEpoch epoch();

    /** As they have passed under the same policy. */
    SourceTree sources();

    Receipt receipt(Optional<ProvedSeal> seal);
}
