package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.publishing.Handover;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cosign", description = "Add a signature to a signed policy or a handover, made here or elsewhere.")
final class PolicyCosignCommand implements Callable<Integer> {
    private static final int MAX_SIGNATURE_FILE = 1 << 20;
    private static final byte DER_SEQUENCE = 0x30;

    @Parameters(paramLabel = "ENVELOPE", description = "From policy sign or policy handover. It gains the signature.")
    Path path = Path.of("");

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "The plain policy as you have reviewed it. A policy is signed only if it says the same.")
    @Nullable
    Path reviewed;

    @Option(names = "--key", paramLabel = "FILE", description = "Sign with this private key.")
    @Nullable
    Path key;

    @Option(
            names = "--to-sign",
            paramLabel = "FILE",
            description = "Only write the bytes that a key service must sign, with ECDSA P-256 and SHA-256.")
    @Nullable
    Path toSign;

    @Option(names = "--signature", paramLabel = "FILE", description = "Add its answer: DER, or that in base64.")
    @Nullable
    Path signature;

    @Option(names = "--publisher", paramLabel = "PEM", description = "The public key that made --signature.")
    @Nullable
    Path publisher;

    private final Console console;
    private String summary = "";

    PolicyCosignCommand(Console console) {
        this.console = console;
    }

    static boolean isHandover(JsonValue json) {
        return json.find("payloadType")
                .filter(type -> !type.isNull())
                .map(JsonValue::text)
                .filter(Handover.PAYLOAD_TYPE::equals)
                .isPresent();
    }

    @Override
    public Integer call() {
        if (Stream.of(key, toSign, signature).filter(Objects::nonNull).count() != 1
                || (signature == null) != (publisher == null)) {
            throw Failure.usage("give one of --key, --to-sign, or --signature with --publisher");
        }
        EnvelopeFile file = new EnvelopeFile(path);
        if (toSign != null) {
            writeMessage(file.read("the envelope", this::review), new EnvelopeFile(toSign));
        } else {
            file.update(() -> file.read("the envelope", this::sign));
            console.err().println("wrote " + file + ": " + summary);
        }
        return Exit.VERIFIED;
    }

    /** If cosigners signed unseen, a threshold would be worth no more than its first key. */
    private Envelope review(JsonValue json) {
        if (isHandover(json)) {
            Envelope envelope = Envelope.read(json);
            summary = Handover.read(envelope).toString();
            return envelope;
        }
        PolicyEnvelope envelope = PolicyEnvelope.read(json);
        JsonValue payload = envelope.payload();
        PolicyTerm term = PolicyTerm.read(payload);
        summary = "policy " + term.sequence() + ", which expires at " + term.expires();
        if (reviewed == null && signature == null) {
            throw Failure.usage("give --policy, the plain policy as you have reviewed it, to sign " + summary);
        }
        if (reviewed != null
                && !PolicyReader.read(Publication.policyText(reviewed))
                        .equals(PolicyReader.read(payload.get("policy")))) {
            throw Failure.usage(
                    summary + ", is not the one in " + Text.printable(reviewed.toString()) + "; nothing was signed");
        }
        return envelope.envelope();
    }

    private JsonObject sign(JsonValue json) {
        Envelope envelope = review(json);
        P256PublicKey signer;
        if (key != null) {
            P256PrivateKey secret = PemFiles.readPrivate(key);
            signer = secret.publicKey();
            envelope = envelope.signedBy(secret);
        } else {
            Bytes der = readSignature(Objects.requireNonNull(signature));
            signer = signerOf(envelope, der);
            envelope = envelope.with(signer, der);
        }
        if (isHandover(json)) {
            PolicyHandoverCommand.checkParty(Handover.read(envelope), signer);
            summary = PolicyHandoverCommand.describe(envelope);
            return envelope.toJson();
        }
        summary += ", now signed by " + signer + " too";
        return new PolicyEnvelope(envelope, PolicyEnvelope.read(json).handovers()).toJson();
    }

    private P256PublicKey signerOf(Envelope envelope, Bytes der) {
        Envelope bare = Envelope.of(envelope.payloadType(), envelope.payload().toArray());
        return PemFiles.readPublic(Objects.requireNonNull(publisher)).stream()
                .filter(candidate -> bare.with(candidate, der).isSignedBy(candidate))
                .findFirst()
                .orElseThrow(() -> Failure.usage("the signature is not --publisher's over this envelope. It must be"
                        + " ECDSA P-256 with SHA-256, in DER, over the bytes that --to-sign wrote for " + summary));
    }

    // The base64 of a DER signature begins with M.
    private static Bytes readSignature(Path file) {
        byte[] saved = Inputs.file("the signature", file, MAX_SIGNATURE_FILE);
        if (saved.length > 0 && saved[0] == DER_SEQUENCE) {
            return Bytes.of(saved);
        }
        try {
            return Bytes.of(Text.parseBase64(SavedText.decode(saved).replaceAll("\\s", "")));
        } catch (MalformedException e) {
            throw Failure.cannot(
                    "read the signature", file, new MalformedException("expected DER, or that in base64", e));
        }
    }

    private void writeMessage(Envelope envelope, EnvelopeFile message) {
        if (message.replaced().isPresent()) {
            throw Failure.usage(message + " holds an envelope, and was left as it is");
        }
        try {
            message.write(envelope.toBeSigned());
        } catch (IOException e) {
            throw Failure.cannot("write", message.path(), e);
        }
        console.err().println("wrote " + message + ": the bytes to sign for " + summary);
    }
}
