package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Op;
import dev.sporf.internal.daemon.link.Questions;
import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Passes clients' requests for proofs on to the daemon. */
public final class RemoteProofs implements Proofs {
    /** For all the answers that slow clients have not yet taken. */
    private static final int MAX_HELD_BYTES = (int)
            Math.max(Frame.MAX_PROOF, Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8));

    private static final int MAX_QUESTION_BYTES = 32 << 10;

    /** Behind a filter that is not async, a thread waits for the socket but not for a slow TPM. */
    private static final Duration SEAL_PATIENCE = Duration.ofMillis(250);

    private static final Answer UNREACHABLE =
            Answer.notNow("The daemon that keeps this server's proofs is not running, or does not answer. Ask again.");
    private static final Answer NOT_YET = Answer.notNow("This proof is not ready yet. Ask again.");
    private static final Answer CROWDED = Answer.notNow("Too many proofs are on their way to clients. Ask again.");

    private final DaemonClient daemon;
    private final Semaphore room = new Semaphore(MAX_HELD_BYTES);

    public RemoteProofs(DaemonClient daemon) {
        this.daemon = daemon;
    }

    @Override
    public Pending find(Question question) {
        byte[] request = Questions.of(question);
        if (request.length > MAX_QUESTION_BYTES) {
            throw new MalformedException("the URL is too long");
        }
        Attachment attached = daemon.attached();
        if (attached == null) {
            return Pending.of(UNREACHABLE);
        }
        CompletableFuture<Frame> call = attached.proofs().request(Op.ASK, request);
        Held held = new Held(call);
        return new Pending(call.thenAccept(held::keep), patience(question), held::answer, held::release);
    }

    private Duration patience(Question question) {
        if (question.resource() instanceof Resource.OfActivation) {
            return Pending.MAX_WAIT;
        }
        return question.resource() instanceof Resource.OfSeal
                ? SEAL_PATIENCE
                : daemon.address().timeout();
    }

    /** One answer, from its arrival until its request has ended. */
    private final class Held {
        private @Nullable CompletableFuture<Frame> call;
        private Answer answer = NOT_YET;
        private int bytes;
        private boolean released;

        Held(CompletableFuture<Frame> call) {
            this.call = call;
        }

        synchronized void keep(Frame frame) {
            call = null; // It holds the frame, for which there may be no room.
            if (released || frame.op() == Op.REFUSAL) {
                answer = UNREACHABLE;
            } else if (room.tryAcquire(frame.payload().length)) {
                bytes = frame.payload().length;
                answer = frame.read(Questions::readAnswer);
            } else {
                answer = CROWDED;
            }
        }

        synchronized Answer answer() {
            return answer;
        }

        synchronized void release() {
            released = true;
            if (call != null) {
                call.cancel(false);
            }
            room.release(bytes);
            bytes = 0;
        }
    }
}
