package dev.sporf.internal.protocol.enrolment;

import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a server says of its TPM. None of it is trusted until a credential has come back.
 *
 * @param attestationKeys the TPMT_PUBLIC of each key that the server quotes with
 * @param intermediates certificates that the TPM stores for its endorsement keys' issuers, in DER, one after another
 * @param hclReport what the vTPM of one of Azure's confidential VMs stores to show that it is inside one
 */
public record Offer(
        List<EndorsementKey> endorsementKeys,
        Map<Role, Bytes> attestationKeys,
        Optional<Bytes> intermediates,
        Optional<Bytes> hclReport) {
    /** Under {@code /sporf/v1/}. */
    public static final String RESOURCE = "enrolment";

    public static Offer read(JsonValue json) {
        Map<Role, Bytes> areas = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            json.get("attestationKeys").find(role.toString()).ifPresent(area -> areas.put(role, area.base64()));
        }
        return new Offer(
                json.get("endorsementKeys").list(EndorsementKey::read),
                areas,
                json.find("intermediates").map(JsonValue::base64),
                json.find("hclReport").map(JsonValue::base64));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put(
                        "endorsementKeys",
                        endorsementKeys.stream().map(EndorsementKey::toJson).toList())
                .put("attestationKeys", attestationKeys)
                .putIfPresent("intermediates", intermediates.orElse(null))
                .putIfPresent("hclReport", hclReport.orElse(null));
    }
}
