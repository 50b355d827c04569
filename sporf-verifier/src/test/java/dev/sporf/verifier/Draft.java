package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.LinkedHashMap;
import java.util.Map;

/** A response about to be signed. Its base is spelt out here, and owes nothing to the verifier's. */
final class Draft {
    /** Each covered component as it is written, with its value. */
    final Map<String, String> covered = new LinkedHashMap<>();

    final Map<String, String> requestFields = new LinkedHashMap<>();
    final Map<String, String> responseFields = new LinkedHashMap<>();
    String parameters;
    byte[] body = new byte[0];
    String method;
    int status;

    Draft(String keyId, String method, String authority, String path, String query) {
        this.parameters = ";created=" + Site.NOW.getEpochSecond() + ";keyid=\"" + keyId
                + "\";alg=\"ecdsa-p256-sha256\";tag=\"sporf-1\"";
        method(method).status(200).target(authority, path, query);
    }

    Draft method(String newMethod) {
        method = newMethod;
        covered.put("\"@method\";req", method);
        return this;
    }

    Draft status(int newStatus) {
        status = newStatus;
        covered.put("\"@status\"", Integer.toString(status));
        return this;
    }

    Draft target(String authority, String path, String query) {
        covered.put("\"@authority\";req", authority);
        covered.put("\"@path\";req", path);
        covered.put("\"@query\";req", query);
        return this;
    }

    Draft body(String text) {
        body = text.getBytes(UTF_8);
        return field("unencoded-digest", Protocol.digestField(Sha256.of(body)));
    }

    Draft noBody() {
        body = new byte[0];
        responseFields.remove("unencoded-digest");
        covered.remove("\"unencoded-digest\"");
        return this;
    }

    Draft field(String name, String value) {
        responseFields.put(name, value);
        covered.put("\"" + name + "\"", value);
        return this;
    }

    Draft requestField(String name, String value) {
        requestFields.put(name, value);
        covered.put("\"" + name + "\";req", value);
        return this;
    }

    /** Adds the signature's fields, and returns the index of the response's leaf. */
    long signAt(Site site) {
        String input = "(" + String.join(" ", covered.keySet()) + ")" + parameters;
        StringBuilder text = new StringBuilder();
        covered.forEach((component, value) -> text.append(component + ": " + value + "\n"));
        byte[] base = (text + "\"@signature-params\": " + input).getBytes(ISO_8859_1);
        byte[] signature = site.sign(base);
        long leaf = site.record(Leaves.response(Sha256.of(base), signature));
        responseFields.put("signature-input", "sporf=" + input);
        responseFields.put("signature", "sporf=:" + Bytes.of(signature) + ":");
        responseFields.putIfAbsent("x-attest-url", "/sporf/v1/seals/" + site.web.run + "?leaf=" + leaf);
        return leaf;
    }
}
