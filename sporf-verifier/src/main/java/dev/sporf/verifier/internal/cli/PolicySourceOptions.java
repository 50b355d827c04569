package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.PolicySource;
import dev.sporf.verifier.PublishedPolicy;
import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.following.PolicyLocation;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.publishing.Publishers;
import dev.sporf.verifier.internal.publishing.RefusedPolicyException;
import dev.sporf.verifier.internal.publishing.SignedPolicy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The policy that a command verifies with: a plain file, or a signed one with its publishers. */
final class PolicySourceOptions {
    /** Stands in printed commands for the plain policy behind a signed one. */
    private static final Path SOURCE = Path.of("policy.json");

    @Option(
            names = "--policy",
            paramLabel = "FILE|URL",
            description = "The policy, as enroll writes it. With --publisher, a signed one, which is followed.")
    @Nullable
    String location;

    @Option(
            names = "--publisher",
            paramLabel = "PEM",
            description = "A file with the public key of whoever signs the policy. Repeatable.")
    List<Path> publishers = new ArrayList<>();

    @Option(names = "--threshold", paramLabel = "N", description = "How many publishers must have signed. Default: 1.")
    @Nullable
    Integer threshold;

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    boolean isSigned() {
        return !publishers.isEmpty();
    }

    /** The files that these options name, which the command must not write. */
    List<Path> files() {
        return Stream.concat(file().stream(), publishers.stream()).toList();
    }

    /** For verdicts. A signed policy is remembered in the user's state directory. */
    PolicySource open(Console console) {
        requireLocation();
        return openForReceipts(console);
    }

    /** The same, but the publishers are enough. */
    PolicySource openForReceipts(Console console) {
        if (!isSigned()) {
            return readPlain();
        }
        Publishers pin = pin();
        PublishedPolicy.Builder policy = PublishedPolicy.signedBy(
                        pin.keys().stream().map(P256PublicKey::pem).toArray(String[]::new))
                .threshold(pin.threshold())
                .rememberIn(console.stateDirectory().resolve("policies"))
                .onWarning(console::warn);
        url().ifPresent(policy::at);
        file().map(PolicySourceOptions::requireReadable).ifPresent(policy::at);
        return policy.build();
    }

    /** What a verdict would be given under just now, so a signed one has neither expired nor been rolled back. */
    PolicyDocument inForce(Console console) {
        if (!isSigned()) {
            return PolicyOption.read(plainFile());
        }
        try {
            return PolicyReader.read(open(console).current().toJson());
        } catch (UnavailableException e) {
            throw new Failure(Exit.UNAVAILABLE, String.valueOf(e.getMessage()), e);
        }
    }

    /** The file that printed commands would change. */
    Path editableFile() {
        return isSigned() ? SOURCE : plainFile();
    }

    /** What is published just now, even if it has expired. It is for inspection, so nothing is remembered. */
    SignedPolicy signed() {
        requireLocation();
        Publishers pin = pin();
        PolicyLocation where = url().map(url -> PolicyLocation.of(Target.of(url), Http::newRedirectedClient))
                .orElseGet(() -> PolicyLocation.of(requireReadable(file().orElseThrow())));
        try {
            return SignedPolicy.open(where.read(), pin);
        } catch (FetchException | MalformedException e) {
            throw new Failure(Exit.UNAVAILABLE, "the policy could not be fetched: " + e.getMessage(), e);
        } catch (RefusedPolicyException e) {
            throw new Failure(Exit.REJECTED, "the policy is refused as " + e.getMessage(), e);
        }
    }

    /** The file, where there are no publishers. */
    Path plainFile() {
        requireLocation();
        if (threshold != null) {
            throw Failure.usage("--threshold goes only with --publisher");
        }
        return file().orElseThrow(() ->
                Failure.usage("a policy at a URL must be signed: give its publisher's key with --publisher"));
    }

    private Policy readPlain() {
        Path file = plainFile();
        try {
            return Policy.read(file);
        } catch (IOException e) {
            throw Failure.cannot("read the policy", file, e.getCause() instanceof MalformedException why ? why : e);
        }
    }

    private Publishers pin() {
        return PemFiles.readPublishers(publishers, Objects.requireNonNullElse(threshold, 1));
    }

    private Optional<URI> url() {
        return Optional.ofNullable(location).filter(PolicySourceOptions::isUrl).map(Inputs::url);
    }

    private Optional<Path> file() {
        return Optional.ofNullable(location).filter(text -> !isUrl(text)).map(Path::of);
    }

    private static boolean isUrl(String text) {
        return text.matches("(?s)[a-zA-Z]{2,}://.*");
    }

    // Otherwise a mistyped name would pass for an outage.
    private static Path requireReadable(Path file) {
        try {
            file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            return file;
        } catch (IOException e) {
            throw Failure.cannot("read the policy", file, e);
        }
    }

    private void requireLocation() {
        if (location == null) {
            throw new ParameterException(
                    Objects.requireNonNull(command).commandLine(), "Missing required option: '--policy=FILE|URL'");
        }
    }
}
