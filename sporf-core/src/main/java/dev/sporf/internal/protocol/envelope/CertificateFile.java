package dev.sporf.internal.protocol.envelope;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.util.List;

/**
 * What enrolment hands to a node: a certificate for each of its keys. The issuer's key is there only so that the node
 * can tell a damaged signature, which its clients would reject.
 */
public record CertificateFile(P256PublicKey issuer, List<Envelope> envelopes) {
    /** Its name in the state directory. */
    public static final String NAME = "certificate.json";

    /** A certificate rides in every proof, and in a time server's answer, of which web servers take 64 KB. */
    public static final int MAX_BYTES = 32 << 10;

    public CertificateFile {
        envelopes = List.copyOf(envelopes);
    }

    /** Refuses a file in which any certificate is damaged. */
    public static CertificateFile parse(byte[] saved) {
        JsonValue json = Json.parse(SavedText.decode(requireSmall(saved)));
        P256PublicKey issuer = P256PublicKey.of(json.get("issuerKey").base64());
        return new CertificateFile(issuer, json.get("certificates").list(item -> {
            Envelope envelope = Envelope.read(item, MachineCertificate.PAYLOAD_TYPE);
            if (!envelope.isSignedBy(issuer)) {
                throw item.malformed("the signature does not verify");
            }
            var unused = MachineCertificate.in(envelope);
            // Verifiers find the issuer by the hint, which the signature does not cover.
            if (envelope.signatures().stream()
                    .noneMatch(signature -> signature.keyid().equals(issuer.id().hex()))) {
                throw item.malformed("no keyid is the issuer's");
            }
            return envelope;
        }));
    }

    public List<MachineCertificate> certificates() {
        return envelopes.stream().map(MachineCertificate::in).toList();
    }

    public byte[] toBytes() {
        List<JsonObject> labelled =
                envelopes.stream().map(CertificateFile::labelled).toList();
        return requireSmall(Json.writeIndented(
                new JsonObject().put("issuerKey", issuer.encoded()).put("certificates", labelled)));
    }

    // For people, who cannot read a payload. No program reads these.
    private static JsonObject labelled(Envelope envelope) {
        MachineCertificate certificate = MachineCertificate.in(envelope);
        return envelope.toJson()
                .put("name", certificate.name())
                .put("machine", certificate.key().machine())
                .put("expires", certificate.notAfter().toString());
    }

    private static byte[] requireSmall(byte[] content) {
        if (content.length > MAX_BYTES) {
            throw new MalformedException("a certificate file holds at most " + (MAX_BYTES >> 10) + " KB");
        }
        return content;
    }
}
