package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.Response;
import dev.sporf.verifier.internal.message.Target;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An exchange that has passed the static steps 1 and 2, which need no proof.
 *
 * @param path as the file's leaf spells it
 */
record StaticExchange(Target target, Response response, String path) {
    private static final String RESOURCE = Protocol.RESOURCES + StaticProof.RESOURCE;

    /** Whether the response says that it is a static file. */
    static boolean isClaimedBy(Exchange exchange) {
        return proofUrl(exchange.received()).isPresent();
    }

    static StaticExchange check(Exchange exchange) throws RejectedException {
        int status = exchange.received().status();
        if (!exchange.sent().method().equals("GET") || status != 200) { // Step 1.
            throw new RejectedException(
                    Reason.UNSIGNED,
                    "a static file verifies only as the answer 200 to a GET, and this is " + status + " to "
                            + Text.printable(exchange.sent().method())
                            + ". After a 304, verify the copy that you hold");
        }
        if (exchange.subject().isPresent()) {
            throw new RejectedException(
                    Reason.WRONG_SUBJECT, "a static file is made for no one, so expect no subject of it");
        }
        Target target = exchange.sent().target();
        return new StaticExchange(target, exchange.received(), StaticSpelling.path(target.path())); // Step 2.
    }

    /** The URL of the proof resources. That is never on another origin. */
    Target base() throws FetchException {
        Target url = target.resolve(proofUrl(response).orElseThrow());
        if (!url.path().endsWith(RESOURCE)) {
            throw new MalformedException(Protocol.ATTEST_URL + ": expected a URL whose path ends in " + RESOURCE);
        }
        if (!url.origin().equals(target.origin())) {
            throw new FetchException("X-Attest-URL points to " + Text.printable(url.origin())
                    + ", and proofs are fetched only from the request's origin, " + Text.printable(target.origin()));
        }
        String base = url.path().substring(0, url.path().length() - StaticProof.RESOURCE.length());
        return new Target(url.scheme(), url.authority(), base, "");
    }

    /** The rest of the steps, once the proof's epoch has been checked. */
    ProvedFile prove(StaticProof proof, CheckedEpoch epoch, Instant now) throws RejectedException {
        epoch.requireSpeaksFor(target); // Step 3.
        checkTree(proof.tree(), epoch, now);
        StaticProof alone = new StaticProof(proof.epoch(), proof.tree(), List.of(findFile(proof)));
        SourceTree.NONE.requireListed(epoch.policy(), target);
        return new ProvedFile(target, response, alone, epoch);
    }

    // Step 4.
    private static void checkTree(StaticProof.Tree tree, CheckedEpoch epoch, Instant now) throws RejectedException {
        if (!epoch.includes(tree.inclusion(), tree.leaf())) {
            throw new RejectedException(
                    Reason.NOT_INCLUDED, "the static tree is not in the quoted tree. The proof was changed on the way");
        }
        Instant currentAt = Instant.ofEpochMilli(tree.currentAt());
        if (currentAt.isAfter(epoch.time())) {
            throw new RejectedException(
                    Reason.STALE, "the static tree is dated " + currentAt + ", which is after its own epoch");
        }
        if (now.isAfter(currentAt.plus(epoch.maxAge()))) {
            throw new RejectedException(
                    Reason.STALE,
                    "the static tree was current at " + currentAt + ", more than "
                            + epoch.maxAge().toSeconds() + " s before " + now
                            + ". The server cannot scan its files, or an old tree was replayed");
        }
    }

    // Step 5.
    private StaticProof.File findFile(StaticProof proof) throws RejectedException {
        String type = StaticSpelling.type(response.fields().find("content-type").orElse(""));
        Hash leaf = Leaves.staticFile(path, type, Sha256.of(response.body().toArray()));
        StaticProof.Tree tree = proof.tree();
        return proof.files().stream()
                .filter(file -> file.name().equals(path) && file.inclusion().proves(leaf, tree.size(), tree.root()))
                .findFirst()
                .orElseThrow(() -> new RejectedException(
                        Reason.NOT_INCLUDED,
                        "the static tree has no " + Text.printable(path) + " with this content and the type \""
                                + Text.printable(type) + "\". The file has been replaced, or was changed on the way."
                                + " If a proxy strips a prefix, set sporf.public-url on the server"));
    }

    /** Without its query: the path to ask for is the request's own. */
    private static Optional<String> proofUrl(Response response) {
        return response.fields()
                .find(Protocol.ATTEST_URL)
                .map(url -> url.split("\\?", 2)[0])
                .filter(url -> url.endsWith(RESOURCE));
    }
}
