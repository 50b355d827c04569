package dev.sporf.internal.daemon.client;

import dev.sporf.internal.daemon.link.Cursor;
import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.store.SharedStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The two connections to one daemon. They end together, at the first failure of either. */
final class Attachment {
    private final SigningCalls signing;
    private final ProofCalls proofs;
    private final Duration maxKeyWait;
    private final AtomicReference<@Nullable IOException> failure = new AtomicReference<>();

    private Attachment(Link forSigning, Link forProofs, @Nullable SharedStore store, Duration maxKeyWait) {
        this.signing = new SigningCalls(forSigning, this::fail);
        this.proofs = new ProofCalls(forProofs, store, this::fail);
        this.maxKeyWait = maxKeyWait;
    }

    static Attachment open(DaemonAddress daemon, String scheme, @Nullable SharedStore store) throws IOException {
        Link forSigning = Link.open(daemon);
        Link forProofs = null;
        try {
            Frame welcome = forSigning.greet(new Hello(Hello.Purpose.SIGNING, scheme, Optional.empty()));
            forProofs = Link.open(daemon);
            forProofs.greet(new Hello(
                    Hello.Purpose.PROOFS, scheme, Optional.ofNullable(store).map(SharedStore::name)));
            Attachment attachment = new Attachment(forSigning, forProofs, store, welcome.read(Cursor::duration));
            attachment.proofs.start();
            return attachment;
        } catch (IOException | RuntimeException e) {
            forSigning.close();
            if (forProofs != null) {
                forProofs.close();
            }
            throw e;
        }
    }

    SigningCalls signing() {
        return signing;
    }

    ProofCalls proofs() {
        return proofs;
    }

    /** How long the daemon may wait for a one-time key, before it answers. */
    Duration maxKeyWait() {
        return maxKeyWait;
    }

    /** Why it has ended; null while it has not. */
    @Nullable
    IOException failure() {
        return failure.get();
    }

    void fail(IOException cause) {
        if (failure.compareAndSet(null, cause)) {
            signing.close();
            proofs.close();
        }
    }
}
