package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;

/** Makes {@code ima-sig} entries. The JDK signs, so neither verifier is checked against its own arithmetic. */
final class SignedEntries {
    private static final Map<Integer, Integer> KERNEL_HASH_NUMBERS = Map.of(1, 2, 256, 4, 384, 5, 512, 6);

    private SignedEntries() {}

    static KeyPair newKey(String algorithm, AlgorithmParameterSpec parameters) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(parameters);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static JsonObject signer(byte[] publicKey) {
        return new JsonObject().put("name", "vendor").put("publicKey", Bytes.of(publicKey));
    }

    /** For a file that holds its own name, hashed with SHA-1, 256, 384 or 512. */
    static LogEntry signed(String name, KeyPair key, int sha) throws GeneralSecurityException {
        byte[] file = name.getBytes(UTF_8);
        String scheme = key.getPublic().getAlgorithm().equals("EC") ? "ECDSA" : "RSA";
        Signature signer = Signature.getInstance("SHA" + sha + "with" + scheme);
        signer.initSign(key.getPrivate());
        signer.update(file);
        byte[] digest = MessageDigest.getInstance("SHA-" + sha).digest(file);
        return entry("ima-sig", "sha" + sha + ":" + HexFormat.of().formatHex(digest), name, field(sha, signer.sign()));
    }

    /** A signature behind its header. */
    static byte[] field(int sha, byte[] value) {
        return new Encoder()
                .u8(3)
                .u8(2)
                .u8(KERNEL_HASH_NUMBERS.get(sha))
                .u32(0)
                .u16(value.length)
                .raw(value)
                .toArray();
    }

    static byte[] fieldOf(LogEntry entry) {
        return entry.furtherFields().get(0).toArray();
    }

    static LogEntry withField(LogEntry entry, byte[] field) {
        return entry("ima-sig", entry.digest(), entry.name(), field);
    }

    static LogEntry entry(String template, String digest, String name, byte[]... furtherFields) {
        int hexAt = digest.lastIndexOf(':') + 1;
        byte[] digestField = new Encoder()
                .raw(digest.substring(0, hexAt).getBytes(US_ASCII))
                .u8(0)
                .raw(HexFormat.of().parseHex(digest.substring(hexAt)))
                .toArray();
        Encoder data = new Encoder().raw(prefixed(digestField)).raw(prefixed((name + "\0").getBytes(UTF_8)));
        Stream.of(furtherFields).forEach(field -> data.raw(prefixed(field)));
        return new LogReader(new Encoder()
                        .u32(Integer.reverseBytes(LogEntry.IMA_PCR))
                        .raw(sha1(data.toArray()))
                        .raw(prefixed(template.getBytes(US_ASCII)))
                        .raw(prefixed(data.toArray()))
                        .toArray())
                .next();
    }

    private static byte[] prefixed(byte[] part) {
        return new Encoder().u32(Integer.reverseBytes(part.length)).raw(part).toArray();
    }

    private static byte[] sha1(byte[] data) {
        try {
            return MessageDigest.getInstance("SHA-1").digest(data);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
