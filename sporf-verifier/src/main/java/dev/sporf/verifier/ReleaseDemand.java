package dev.sporf.verifier;

import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.ListedRelease;
import java.util.Optional;
import java.util.OptionalInt;

/** The release that a caller insists on, or the least. */
record ReleaseDemand(Optional<String> exact, Optional<String> least) {
    static final ReleaseDemand NONE = new ReleaseDemand(Optional.empty(), Optional.empty());

    ReleaseDemand {
        if (exact.filter(String::isBlank).isPresent()
                || least.filter(String::isBlank).isPresent()) {
            throw new IllegalArgumentException("expected the name of a release, such as 1.5");
        }
    }

    void check(CheckedEpoch.Party web) throws RejectedException {
        Optional<String> running = web.release().map(ListedRelease::name);
        if (exact.isPresent() && !exact.equals(running)) {
            throw rejection(web, Text.printable(exact.get()) + " is required");
        }
        if (least.isPresent() && !least.equals(running)) {
            OptionalInt order =
                    running.map(name -> Versions.compare(name, least.get())).orElse(OptionalInt.of(-1));
            if (order.orElse(-1) < 0) {
                throw rejection(
                        web,
                        "at least " + Text.printable(least.get()) + " is required"
                                + (order.isEmpty() ? ". The two cannot be compared as versions" : ""));
            }
        }
    }

    private static RejectedException rejection(CheckedEpoch.Party web, String demand) {
        String found = web.release()
                .map(release -> "runs release " + Text.printable(release.name()))
                .orElse("shows no release that the policy lists");
        return new RejectedException(
                Reason.WRONG_RELEASE, Text.printable(web.machine().name()) + " " + found + ", and " + demand);
    }
}
