package dev.sporf.internal.protocol.envelope;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What an issuer says of one attestation key. How much of it counts is for a policy to say.
 *
 * @param root as a policy spells it
 * @param notAfter the last second in which it is valid
 */
public record MachineCertificate(
        String name,
        Role role,
        AttestationKey key,
        String root,
        String baseline,
        List<String> origins,
        Instant notBefore,
        Instant notAfter) {
    public static final String PAYLOAD_TYPE = "application/vnd.sporf.machine+json";

    /** The name goes into verdicts, and no one who reviews the policy sees it. */
    private static final Pattern NAME = Pattern.compile("[ -~]{1,255}");

    public MachineCertificate {
        origins = List.copyOf(origins);
    }

    /** Reads the payload, and checks no signature. */
    public static MachineCertificate in(Envelope envelope) {
        JsonValue json = Json.parse(envelope.payload().toArray());
        JsonValue role = json.get("role");
        return new MachineCertificate(
                json.get("name").text(MachineCertificate::checkName),
                Role.find(role.text()).orElseThrow(() -> role.malformed("expected web or time")),
                AttestationKey.parse(json.get("attestationKey").base64()),
                json.get("root").text(),
                json.get("baseline").text(),
                json.get("origins").list(JsonValue::text),
                Instant.ofEpochSecond(json.get("notBefore").number()),
                Instant.ofEpochSecond(json.get("notAfter").number()));
    }

    public static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new MalformedException("expected a name of 1 to 255 printable ASCII characters");
        }
        return name;
    }

    public Envelope signedBy(P256PrivateKey issuer) {
        JsonObject payload = new JsonObject()
                .put("name", name)
                .put("role", role.toString())
                .put("attestationKey", key.encoded())
                .put("root", root)
                .put("baseline", baseline)
                .put("origins", origins)
                .put("notBefore", notBefore.getEpochSecond())
                .put("notAfter", notAfter.getEpochSecond());
        return Envelope.of(PAYLOAD_TYPE, Json.write(payload)).signedBy(issuer);
    }

    public Duration lifetime() {
        return Duration.between(notBefore, notAfter);
    }

    public boolean isValidAt(Instant time) {
        return !time.isBefore(notBefore) && !hasExpired(time);
    }

    public boolean hasExpired(Instant now) {
        return now.getEpochSecond() > notAfter.getEpochSecond();
    }

    /** Whether it is in the last quarter of its life, or has expired. */
    public boolean isExpiring(Instant now) {
        return !now.isBefore(notAfter.minusSeconds(lifetime().toSeconds() / 4));
    }

    /** When it ends, as a sentence without its full stop. */
    public String describeEnd(Instant now) {
        return "The certificate of " + Text.printable(name) + (hasExpired(now) ? " expired at " : " expires at ")
                + notAfter;
    }
}
