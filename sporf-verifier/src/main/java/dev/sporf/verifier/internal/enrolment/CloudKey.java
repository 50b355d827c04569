package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.verifier.internal.policy.KeyText;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Reads an endorsement key as a cloud's API gives it. */
public final class CloudKey {
    private static final byte SEQUENCE = 0x30;
    private static final int MAX_DER_BYTES = 2048;

    /** Of Compute Engine's four keys, the RSA endorsement key. */
    private static final String GCE_KEY = "encryptionKey";

    /** A comment or a code fence. A line of base64 can begin with two slashes, but no space follows them. */
    private static final Pattern REMARK = Pattern.compile("(?m)^\\h*+(#|// |```).*");

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/=\\s\\h]*");

    private CloudKey() {}

    /**
     * The DER SubjectPublicKeyInfo in the JSON of EC2's GetInstanceTpmEkPub, in the JSON or YAML of Compute Engine's
     * getShieldedInstanceIdentity, or in the key alone: DER or a TPMT_PUBLIC, as it is, in base64 or in PEM.
     *
     * @throws MalformedException on all else
     */
    public static Bytes read(byte[] saved) {
        // No form of text begins so: a TPMT_PUBLIC has the high byte of its type there.
        boolean isBinary = saved.length > 0 && (saved[0] == SEQUENCE || saved[0] == 0);
        byte[] key = isBinary ? saved : fromText(SavedText.decode(saved));
        return key.length > 0 && key[0] == SEQUENCE
                ? fromDer(key)
                : PublicArea.parse(Bytes.of(key)).publicKey();
    }

    private static byte[] fromText(String text) {
        String key = keyIn(REMARK.matcher(text).replaceAll("").strip());
        if (!key.contains("-----BEGIN ") && !BASE64.matcher(key).matches()) {
            throw new MalformedException("it holds no key. Save the cloud's answer as JSON, with --output json for aws"
                    + " or --format json for gcloud, or give the key alone, in PEM, DER or base64");
        }
        return KeyText.decode(key).toArray();
    }

    private static String keyIn(String text) {
        if (text.startsWith("\"")) {
            return Json.parse(text).text();
        }
        if (text.startsWith("{")) {
            JsonValue answer = Json.parse(text);
            return answer.find(GCE_KEY)
                    .map(key -> key.get("ekPub"))
                    .orElseGet(() -> answer.get("KeyValue"))
                    .text();
        }
        String section = text.lines()
                .dropWhile(line -> !line.stripTrailing().equals(GCE_KEY + ":"))
                .skip(1)
                .takeWhile(line -> line.isEmpty() || line.startsWith(" "))
                .collect(Collectors.joining("\n"));
        return section.isEmpty() ? text : section;
    }

    private static Bytes fromDer(byte[] der) {
        if (der.length > MAX_DER_BYTES) {
            throw new MalformedException("it is too long for an endorsement key");
        }
        try {
            return Bytes.of(SubjectPublicKeyInfo.getInstance(der).getEncoded(ASN1Encoding.DER));
        } catch (IOException | RuntimeException e) {
            throw new MalformedException("it is not a public key. A certificate goes in --ek-cert", e);
        }
    }
}
