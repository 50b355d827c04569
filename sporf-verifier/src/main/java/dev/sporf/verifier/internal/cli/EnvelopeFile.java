package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.file.EditLock;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A file that the signing commands read or write. A slip of the hand must not replace a key or a policy. */
record EnvelopeFile(Path path) {
    <T> T read(String what, Function<JsonValue, T> reader) {
        try {
            return reader.apply(Json.parse(SavedText.decode(Inputs.file(what, path, PolicyEnvelope.MAX_BYTES))));
        } catch (MalformedException e) {
            throw Failure.cannot("read " + what, path, e);
        }
    }

    /** The envelope that a write would replace, if it is one. Refuses a file that must not be replaced. */
    Optional<JsonValue> replaced() {
        try {
            AtomicFile.checkWritable(path);
            if (!Files.isRegularFile(path)) {
                return Optional.empty();
            }
            byte[] saved = UserFiles.read(path, PolicyEnvelope.MAX_BYTES);
            if (PolicyEnvelope.isOne(saved)) {
                return Optional.of(Json.parse(SavedText.decode(saved)));
            }
            String text = SavedText.salvage(saved);
            if (!text.startsWith("DSSEv1 ") && (text.contains("-----BEGIN ") || text.contains("\"baselines\""))) {
                throw new IOException("it holds a key or a plain policy, and was left as it is; name another file");
            }
            return Optional.empty();
        } catch (IOException e) {
            throw Failure.cannot("write", path, e);
        }
    }

    /** Writes what is made of the file as it is now, keeping other signers out meanwhile. */
    void update(Supplier<JsonObject> maker) {
        replaced();
        try (EditLock lock = AtomicFile.isDevice(path) ? null : EditLock.acquire(path)) {
            write((maker.get() + "\n").getBytes(UTF_8));
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("write", path, e);
        }
    }

    void write(byte[] content) throws IOException {
        if (content.length > PolicyEnvelope.MAX_BYTES) {
            throw new IOException(
                    "no client takes a signed policy of over " + (PolicyEnvelope.MAX_BYTES >> 20) + " MB");
        }
        AtomicFile.write(path, content);
    }

    @Override
    public String toString() {
        return Text.printable(path.toString());
    }
}
