package dev.sporf.verifier.internal.listing;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.policy.Exclude;
import java.util.Base64;
import java.util.Optional;

/** Reads a Keylime runtime policy, bare or in its signed envelope, and the JSON allowlist that came before it. */
final class KeylimePolicy {
    static final String KEYRINGS = "keyrings, since a policy names its signers itself (policy add --signer)";

    private static final String PAYLOAD_TYPE = "application/vnd.keylime+json";

    private final Listing listing;
    private final boolean allowSha1;

    KeylimePolicy(Listing listing, boolean allowSha1) {
        this.listing = listing;
        this.allowSha1 = allowSha1;
    }

    void read(JsonValue json) {
        JsonValue policy = json.find("payload").isPresent() ? open(json) : json;
        if (policy.find("digests").isEmpty() && policy.find("hashes").isEmpty()) {
            throw policy.malformed("expected a Keylime policy, which has \"digests\"; for Sporf's own, use merge");
        }
        policy.fields().forEach(this::readField);
    }

    private JsonValue open(JsonValue envelope) {
        JsonValue type = envelope.get("payloadType");
        if (!type.text().equals(PAYLOAD_TYPE)) {
            throw type.malformed("expected " + PAYLOAD_TYPE);
        }
        listing.remark("The Keylime policy is signed, and its signature was not checked.");
        return envelope.get("payload").text(payload -> Json.parse(SavedText.decode(decode(payload))));
    }

    // The envelope allows both alphabets.
    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64.strip().replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw new MalformedException("expected base64", e);
        }
    }

    private void readField(String field, JsonValue value) {
        if (value.isNull()) {
            return;
        }
        switch (field) {
            case "meta", "release" -> {
                // They describe the file, and allow nothing.
            }
            case "digests", "hashes", "ima-buf" -> value.fields().forEach(this::readDigests);
            case "excludes" -> value.list(JsonValue::text).forEach(this::readExclude);
            case "keyrings" -> value.fields().keySet().forEach(keyring -> listing.leaveOut(KEYRINGS, keyring));
            case "ima" -> value.fields().forEach(this::readSetting);
            case "verification-keys" -> readKeys(value.text());
            default -> listing.leaveOut("unknown fields", field);
        }
    }

    private void readDigests(String name, JsonValue digests) {
        for (JsonValue digest : digests.items()) {
            listing.carry(KernelNames.withoutSpaces(name), digest.text(Digests::parse), allowSha1);
        }
    }

    private void readExclude(String regex) {
        Optional<Exclude> exclude = RegexExclude.translate(regex);
        if (exclude.isEmpty()) {
            listing.remark("not carried over: the exclude \"" + Text.printable(regex) + "\", which has no exact glob");
            return;
        }
        listing.add(exclude.get());
        if (regex.contains(".*") && !regex.endsWith(".*")) {
            listing.remark("unlike .* in these excludes, ** also matches a line feed in a name", regex);
        }
    }

    private void readSetting(String setting, JsonValue value) {
        // The hash of the list's own entries is no concern of a policy.
        if (value.isNull() || setting.equals("log_hash_alg")) {
            return;
        }
        if (setting.equals("ignored_keyrings")) {
            value.list(JsonValue::text).forEach(keyring -> listing.leaveOut("ignored keyrings", keyring));
        } else {
            listing.leaveOut("settings that Sporf does not have", "ima." + setting);
        }
    }

    private void readKeys(String keys) {
        if (!keys.isBlank()) {
            listing.remark("not carried over: verification-keys; name each key with policy add --signer");
        }
    }
}
