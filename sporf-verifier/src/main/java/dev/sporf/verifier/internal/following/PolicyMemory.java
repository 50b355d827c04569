package dev.sporf.verifier.internal.following;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.file.EditLock;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import dev.sporf.verifier.internal.publishing.Publishers;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The newest policy that has verified under one pin. With a directory, that outlasts the process and is shared with
 * others. One thread at a time may change it.
 */
public final class PolicyMemory {
    private final Publishers pin;
    private final Optional<Path> file;
    private final Consumer<String> warnings;
    private volatile @Nullable SignedPolicy held;
    private boolean saved;

    public PolicyMemory(Publishers pin, Optional<Path> directory, Consumer<String> warnings) {
        this.pin = pin;
        this.file = directory.map(path -> path.resolve(pin.id().hex() + ".json"));
        this.warnings = warnings;
    }

    Optional<SignedPolicy> held() {
        return Optional.ofNullable(held);
    }

    /** Takes up what an earlier process left. To go on without a damaged file would let an old policy back in. */
    void recall() throws FetchException {
        if (file.isPresent()) {
            held = read(file.get()).orElse(null);
            saved = true;
        }
    }

    /** Holds this one from now on, if it is newer. */
    void offer(byte[] envelope) throws RefusedPolicyException {
        SignedPolicy offered = SignedPolicy.open(envelope, pin);
        SignedPolicy newest = newer(offered, held);
        if (file.isEmpty()) {
            held = newest;
        } else if (newest.equals(offered) || !saved) {
            save(newest, file.get());
        }
    }

    private void save(SignedPolicy offered, Path file) throws RefusedPolicyException {
        saved = false;
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            try (EditLock lock = EditLock.acquire(file)) {
                Optional<SignedPolicy> theirs = readAgain(file);
                if (theirs.isPresent() && follows(theirs.get(), held)) {
                    held = theirs.get();
                }
                held = newer(offered, held);
                AtomicFile.write(file, held.envelope().write());
                saved = true;
            }
        } catch (IOException e) {
            held = newer(offered, held);
            warnings.accept("cannot remember the policy in " + Text.printable(file.toString()) + ": "
                    + UserFiles.explain(e) + ". After a restart, an older one would not be refused");
        }
    }

    /** Another process may have seen a newer one. Damage is mended, since this one still knows its own floor. */
    private Optional<SignedPolicy> readAgain(Path file) {
        try {
            return read(file);
        } catch (FetchException e) {
            warnings.accept(
                    "the remembered policy " + Text.printable(file.toString()) + " was damaged, and is replaced");
            return Optional.empty();
        }
    }

    private Optional<SignedPolicy> read(Path file) throws FetchException {
        try {
            return Files.exists(file)
                    ? Optional.of(SignedPolicy.open(UserFiles.read(file, PolicyEnvelope.MAX_BYTES), pin))
                    : Optional.empty();
        } catch (IOException | RefusedPolicyException e) {
            String why = e instanceof IOException io ? UserFiles.explain(io) : e.getMessage();
            throw new FetchException(
                    "the remembered policy " + Text.printable(file.toString()) + " is damaged or cannot be read (" + why
                            + "). Restore it, or delete it to accept any sequence once",
                    0,
                    e);
        }
    }

    private static boolean follows(SignedPolicy theirs, @Nullable SignedPolicy ours) {
        try {
            return ours == null || theirs.supersedes(ours);
        } catch (RefusedPolicyException older) {
            return false;
        }
    }

    private static SignedPolicy newer(SignedPolicy offered, @Nullable SignedPolicy known)
            throws RefusedPolicyException {
        return known == null || offered.supersedes(known) ? offered : known;
    }
}
