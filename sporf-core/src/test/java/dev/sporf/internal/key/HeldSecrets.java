package dev.sporf.internal.key;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.util.BigIntegers;

/**
 * Works out a {@link KeyHolder}'s secrets by reading its memory as a debugger would, which no safeguard in that process
 * can stop. Each is checked against something public, so that the search is for the right thing.
 */
final class HeldSecrets {
    static final String SIGNING_KEY = "signing key";
    static final String SPENT = "spent one-time key";
    static final String POOLED = "pooled one-time key";
    static final String PRIME = "prime";
    static final String SEED = "seed";
    static final String DERIVED = "trapdoor or one-time secret";

    private static final X9ECParameters P256 = CustomNamedCurves.getByName("secp256r1");
    private static final BigInteger N = P256.getN();
    private static final BigInteger FROM_MONTGOMERY = ONE.shiftLeft(256).modInverse(N);

    // The layouts of pool.c and bignum.h.
    private static final int FIRST_SLOT = 192;
    private static final int SLOT_BYTES = 72;
    private static final int NUMBER_BYTES = 392;

    /** Enough for a 1024-bit number that is drawn at the sixteenth attempt. */
    private static final int BLOCKS = 64;

    private final SecretSearch search = new SecretSearch();
    private final RandomAccessFile memory;
    private byte[] publicKey = {};
    private BigInteger signingKey = ZERO;
    private BigInteger modulus = ZERO;
    private byte[] seed = {};

    private HeldSecrets(RandomAccessFile memory) {
        this.memory = memory;
    }

    static SecretSearch of(long pid, List<String> output) throws Exception {
        try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
            HeldSecrets secrets = new HeldSecrets(memory);
            for (String line : output) {
                String[] words = line.split(" ", 2);
                secrets.learn(words[0], words[words.length - 1]);
            }
            return secrets.search;
        }
    }

    private void learn(String fact, String value) throws Exception {
        switch (fact) {
            case "public-key" -> publicKey = HexFormat.of().parseHex(value);
            case "key" -> signingKey(new BigInteger(value));
            case "key-at" -> signingKey(montgomeryAt(Long.parseLong(value)));
            case "signature" -> spent(HexFormat.of().parseHex(value));
            case "pool-at" -> pool(secondField(value));
            case "modulus" -> modulus = new BigInteger(value);
            case "primes-at" -> primes(secondField(value));
            case "seed-at" -> seed(secondField(value));
            case "block-of-zero-ticket" ->
                assertThat(block(new byte[32], 0)).asHexString().isEqualToIgnoringCase(value);
            case "ticket" -> derived(HexFormat.of().parseHex(value));
            default -> {}
        }
    }

    private void signingKey(BigInteger d) {
        assertThat(P256.getG().multiply(d).getEncoded(false)).isEqualTo(publicKey);
        signingKey = d;
        search.addScalar(SIGNING_KEY, d, N);
    }

    /** The digest is zero, so {@code k = r·d/s}. Either that or {@code r·d} gives the signing key away. */
    private void spent(byte[] signature) {
        BigInteger product =
                new BigInteger(1, signature, 0, 32).multiply(signingKey).mod(N);
        BigInteger s = new BigInteger(1, signature, 32, 32);
        search.addScalar(SPENT, product, N);
        search.addScalar(SPENT, product.multiply(s.modInverse(N)).mod(N), N);
    }

    private void pool(long pool) throws IOException {
        int keys = 0;
        for (int i = 0; i < KeyHolder.POOL_SIZE; i++) {
            long slot = pool + FIRST_SLOT + (long) i * SLOT_BYTES;
            BigInteger inverse = montgomeryAt(slot + 32);
            if (inverse.signum() > 0) {
                BigInteger k = inverse.modInverse(N);
                BigInteger x =
                        P256.getG().multiply(k).normalize().getAffineXCoord().toBigInteger();
                assertThat(x.mod(N)).isEqualTo(limbsAt(slot));
                search.addScalar(POOLED, k, N);
                keys++;
            }
        }
        assertThat(keys).isGreaterThan(KeyHolder.POOL_SIZE / 2);
    }

    private void primes(long factors) throws IOException {
        BigInteger p = numberAt(factors);
        BigInteger q = numberAt(factors + NUMBER_BYTES);
        assertThat(p.multiply(q)).isEqualTo(modulus);
        for (BigInteger secret : List.of(p, q, q.modInverse(p))) {
            search.addBytes(PRIME, BigIntegers.asUnsignedByteArray(64, secret));
        }
    }

    private void seed(long address) throws IOException {
        seed = read(address, 32);
        search.addBytes(SEED, seed);
    }

    private void derived(byte[] ticket) throws Exception {
        for (int i = 0; i < BLOCKS; i++) {
            search.addBytes(DERIVED, block(ticket, i));
        }
    }

    private byte[] block(byte[] ticket, int index) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(seed, "HmacSHA256"));
        mac.update(Arrays.copyOf(ticket, 32));
        return mac.doFinal(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(index)
                .array());
    }

    /** Of a key's pool or a safe, where it points at the secrets. */
    private long secondField(String address) throws IOException {
        return wordAt(Long.parseLong(address) + Long.BYTES);
    }

    private BigInteger numberAt(long address) throws IOException {
        return new BigInteger(1, read(address + Long.BYTES, (int) wordAt(address)));
    }

    private BigInteger montgomeryAt(long address) throws IOException {
        return limbsAt(address).multiply(FROM_MONTGOMERY).mod(N);
    }

    private BigInteger limbsAt(long address) throws IOException {
        ByteBuffer bigEndian = ByteBuffer.allocate(32);
        for (long limb = 3; limb >= 0; limb--) {
            bigEndian.putLong(wordAt(address + limb * Long.BYTES));
        }
        return new BigInteger(1, bigEndian.array());
    }

    private long wordAt(long address) throws IOException {
        return ByteBuffer.wrap(read(address, Long.BYTES))
                .order(ByteOrder.nativeOrder())
                .getLong();
    }

    private byte[] read(long address, int length) throws IOException {
        byte[] bytes = new byte[length];
        memory.seek(address);
        memory.readFully(bytes);
        return bytes;
    }
}
