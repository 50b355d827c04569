package dev.sporf.internal.protocol.merkle;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;

/** The hashes of the protocol's leaves. The first byte of a leaf's data is its type. */
public final class Leaves {
    private static final byte KEY = 1;
    private static final byte RESPONSE = 2;
    private static final byte NONCE = 3;
    private static final byte STATIC_TREE = 4;
    private static final byte STATIC_FILE = 5;
    private static final byte BLOCK = 6;
    private static final byte EVENT = 7;

    private Leaves() {}

    public static Hash key(String keyId, String alg, Bytes publicKey, long notAfter) {
        Encoder data = new Encoder().u8(KEY).str(keyId).str(alg);
        return Merkle.leafHash(data.str(publicKey.toArray()).u64(notAfter).toArray());
    }

    public static Hash response(Hash baseHash, byte[] signature) {
        return signed(RESPONSE, baseHash, signature);
    }

    public static Hash event(Hash baseHash, byte[] signature) {
        return signed(EVENT, baseHash, signature);
    }

    private static Hash signed(byte type, Hash baseHash, byte[] signature) {
        byte[] data = new byte[1 + Sha256.LENGTH + signature.length];
        data[0] = type;
        baseHash.copyTo(data, 1);
        System.arraycopy(signature, 0, data, 1 + Sha256.LENGTH, signature.length);
        return Merkle.leafHash(data);
    }

    public static Hash staticTree(long size, Hash root, long currentAt) {
        return Merkle.leafHash(new Encoder()
                .u8(STATIC_TREE)
                .u64(size)
                .hash(root)
                .u64(currentAt)
                .toArray());
    }

    public static Hash staticFile(String path, String type, Hash content) {
        return Merkle.leafHash(
                new Encoder().u8(STATIC_FILE).str(path).str(type).hash(content).toArray());
    }

    public static Hash block(byte[] source, int offset, int length) {
        MessageDigest digest = Sha256.newDigest();
        digest.update(Merkle.LEAF);
        digest.update(BLOCK);
        digest.update(source, offset, length);
        return Hash.finish(digest);
    }

    public static Hash nonce(Hash nonce) {
        return Merkle.leafHash(new Encoder().u8(NONCE).hash(nonce).toArray());
    }
}
