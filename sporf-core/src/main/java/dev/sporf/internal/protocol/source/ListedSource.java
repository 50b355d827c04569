package dev.sporf.internal.protocol.source;

import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One exchange with a back end, as its caller judged it (protocol, section 19).
 *
 * @param via the name of the caller's client, which locates the back end's proofs
 */
public record ListedSource(String origin, String via, Outcome outcome) {
    private static final Pattern ORIGIN =
            Pattern.compile("https?://(?:[a-z0-9._-]{1,253}|\\[[0-9a-f:.]{2,45}])(?::[1-9][0-9]{0,4})?");
    private static final Pattern VIA = Pattern.compile("[A-Za-z0-9_-]{1,64}");
    private static final Pattern REASON = Pattern.compile("[a-z][a-z0-9-]{0,63}");

    /** The greatest integer of a structured field. */
    private static final long MAX_LEAF = 999_999_999_999_999L;

    public ListedSource {
        require(ORIGIN, origin, "an origin in lower case");
        checkVia(via);
    }

    /** What came of the call. */
    public sealed interface Outcome {
        /** Those that the back end's response listed. */
        List<ListedSource> sources();
    }

    /**
     * The signature verified.
     *
     * @param leaf the index of the response's leaf
     * @param hash that leaf's hash, which the request's nonce and the signature salt
     */
    public record Verified(
            KeyId key, long leaf, Hash hash, @Nullable Disclosure disclosure, List<ListedSource> sources)
            implements Outcome {
        public Verified {
            sources = List.copyOf(sources);
            if (leaf < 0 || leaf > MAX_LEAF) {
                throw new MalformedException("expected the index of a leaf, not " + leaf);
            }
            if (disclosure != null && !disclosure.leafHash().equals(hash)) {
                throw new MalformedException("what a source discloses is not what its leaf's hash commits to");
            }
        }
    }

    /**
     * The call gave no verified answer.
     *
     * @param isRejected false if there was no verdict
     * @param reason one of the protocol's, or of a later version's
     * @param key the one that the answer named, if it did
     * @param sources as the answer listed them, unverified: they only help to find the machine at fault
     */
    public record Failed(
            boolean isRejected,
            @Nullable String reason,
            @Nullable KeyId key,
            List<ListedSource> sources) implements Outcome {
        public Failed(boolean isRejected, @Nullable String reason, @Nullable KeyId key) {
            this(isRejected, reason, key, List.of());
        }

        public Failed {
            sources = List.copyOf(sources);
            if (reason != null) {
                require(REASON, reason, "a reason");
            }
        }
    }

    /** What the back end signed, and its signature. */
    public record Disclosure(Bytes base, Bytes signature) {
        Hash leafHash() {
            return Leaves.response(Sha256.of(base.toArray()), signature.toArray());
        }
    }

    /** Refuses a name that could not be one segment of a path as it is. */
    public static void checkVia(String name) {
        require(VIA, name, "a client's name, of up to 64 letters, digits, '-' and '_'");
    }

    /** Its own sources. */
    public List<ListedSource> sources() {
        return outcome.sources();
    }

    /** The same, with nothing disclosed at any depth. */
    public ListedSource undisclosed() {
        List<ListedSource> own =
                sources().stream().map(ListedSource::undisclosed).toList();
        if (outcome instanceof Failed failed) {
            return new ListedSource(origin, via, new Failed(failed.isRejected(), failed.reason(), failed.key(), own));
        }
        Verified verified = (Verified) outcome;
        return new ListedSource(origin, via, new Verified(verified.key(), verified.leaf(), verified.hash(), null, own));
    }

    private static void require(Pattern form, String text, String what) {
        if (!form.matcher(text).matches()) {
            throw new MalformedException("\"" + Text.printable(text) + "\" is not " + what);
        }
    }
}
