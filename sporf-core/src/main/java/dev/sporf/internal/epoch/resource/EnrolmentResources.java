package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.epoch.store.NoProofException;
import dev.sporf.internal.machine.root.EnrolmentService;
import dev.sporf.internal.protocol.resource.Resource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The two resources of enrolment, on a web server or a time server. */
public final class EnrolmentResources {
    private EnrolmentResources() {}

    /** Answers for the offer or an activation. With enrolment off, that is 404 with the given remedy. */
    public static Pending find(Resource resource, Optional<EnrolmentService> enrolment, String whenOff)
            throws NoProofException {
        EnrolmentService service = enrolment.orElseThrow(() -> NoProofException.unknown(whenOff));
        if (!(resource instanceof Resource.OfActivation activation)) {
            return Pending.of(Answer.json(service.offer().toJson()));
        }
        // Only one request at a time waits here: the service turns the others away at once.
        CompletableFuture<EnrolmentService.Reply> reply = service.activate(activation.challenge());
        // A copy, since the service frees its turn only if the activation runs.
        return new Pending(
                reply.copy(),
                Pending.MAX_WAIT,
                () -> reply.isDone()
                        ? Answer.of(reply.join().status(), reply.join().body())
                        : Answer.notNow("The TPM has not activated the credential yet. Ask again."));
    }
}
