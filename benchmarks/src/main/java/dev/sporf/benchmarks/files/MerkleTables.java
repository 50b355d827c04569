package dev.sporf.benchmarks.files;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.sporf.internal.protocol.blocks.Blocks;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.Tiles;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The three tables of Wong and Magalhães, "Efficient Content Authentication in Publish/Subscribe Systems". */
public final class MerkleTables {
    private static final int BLOCK = 128;
    private static final List<Integer> BLOCK_COUNTS = List.of(83, 145, 311, 550, 949, 1460);
    private static final List<Integer> BLOCK_SIZES = List.of(128, 256, 512, 1024, 1200, 2048, 4096, 8192, 262_144);
    private static final int FILE_SIZE = 3_800_000;
    private static final int ROUNDS = 21;

    private record Scheme(Signature signer, Signature verifier) {
        static Scheme of(String key, int bits, String algorithm, Provider provider) throws GeneralSecurityException {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(key, provider);
            generator.initialize(bits);
            KeyPair pair = generator.generateKeyPair();
            Scheme scheme =
                    new Scheme(Signature.getInstance(algorithm, provider), Signature.getInstance(algorithm, provider));
            scheme.signer.initSign(pair.getPrivate());
            scheme.verifier.initVerify(pair.getPublic());
            return scheme;
        }

        byte[] sign(byte[] message) throws GeneralSecurityException {
            signer.update(message);
            return signer.sign();
        }

        void verify(byte[] message, byte[] signature) throws GeneralSecurityException {
            verifier.update(message);
            require(verifier.verify(signature));
        }
    }

    private record SignedTree(Hash root, Bytes signature, List<Inclusion> paths) {}

    private MerkleTables() {}

    public static void main(String[] args) throws Exception {
        Scheme rsa = Scheme.of("RSA", 1024, "SHA256withRSA", Security.getProvider("SunRsaSign"));
        Scheme p256 = Scheme.of("EC", 256, "SHA256withECDSA", AmazonCorrettoCryptoProvider.INSTANCE);
        for (int warmUp = 0; warmUp < 10; warmUp++) {
            timeTree(blocks(1460), rsa);
        }
        timeEach(blocks(550), rsa);
        timeEach(blocks(550), p256);

        System.out.println("Tables 1 and 3: median ms to sign and to verify blocks of 128 bytes");
        System.out.println(
                "| Blocks | Tree, sign | verify | RSA-1024 each, sign | verify | P-256 each, sign | verify |");
        for (int count : BLOCK_COUNTS) {
            List<byte[]> blocks = blocks(count);
            System.out.printf(
                    "| %d | %s | %s | %s |%n",
                    count, timeTree(blocks, rsa), timeEach(blocks, rsa), timeEach(blocks, p256));
        }
        System.out.println("\nTable 2: bytes of proof, as a share of a file of " + FILE_SIZE);
        System.out.println("| Block size | Blocks | Stored tree | A path each | RSA-1024 each | P-256 each |");
        BLOCK_SIZES.forEach(size -> printOverhead(new Blocks(FILE_SIZE, size)));
    }

    /** As in the paper, each block gets a path of its own, and is verified alone. */
    private static String timeTree(List<byte[]> blocks, Scheme scheme) throws Exception {
        Stopwatch signing = new Stopwatch();
        Stopwatch verifying = new Stopwatch();
        for (int round = 0; round < ROUNDS; round++) {
            List<SignedTree> signed = new ArrayList<>();
            signing.time(() -> signed.add(signTree(blocks, scheme)));
            verifying.time(() -> verifyTree(blocks, signed.get(0), scheme));
        }
        return columns(signing, verifying);
    }

    private static SignedTree signTree(List<byte[]> blocks, Scheme scheme) throws GeneralSecurityException {
        MerkleTree tree = new MerkleTree(Long.MAX_VALUE);
        blocks.forEach(block -> tree.append(Leaves.block(block, 0, BLOCK)));
        Hash root = tree.head().root();
        return new SignedTree(root, Bytes.of(scheme.sign(root.bytes())), paths(tree));
    }

    private static void verifyTree(List<byte[]> blocks, SignedTree tree, Scheme scheme)
            throws GeneralSecurityException {
        scheme.verify(tree.root().bytes(), tree.signature().toArray());
        for (int i = 0; i < blocks.size(); i++) {
            require(tree.paths().get(i).proves(Leaves.block(blocks.get(i), 0, BLOCK), blocks.size(), tree.root()));
        }
    }

    private static String timeEach(List<byte[]> blocks, Scheme scheme) throws Exception {
        Stopwatch signing = new Stopwatch();
        Stopwatch verifying = new Stopwatch();
        for (int round = 0; round < ROUNDS; round++) {
            List<byte[]> signatures = new ArrayList<>();
            signing.time(() -> {
                for (byte[] block : blocks) {
                    signatures.add(scheme.sign(block));
                }
            });
            verifying.time(() -> {
                for (int i = 0; i < blocks.size(); i++) {
                    scheme.verify(blocks.get(i), signatures.get(i));
                }
            });
        }
        return columns(signing, verifying);
    }

    private static void printOverhead(Blocks blocks) {
        MerkleTree tree = new MerkleTree(Long.MAX_VALUE);
        IntStream.range(0, blocks.count()).forEach(index -> tree.append(Hash.ZERO));
        int stored = Tiles.encode(new byte[blocks.count() * Sha256.LENGTH]).length;
        int paths = paths(tree).stream()
                .mapToInt(each -> each.path().size() * Sha256.LENGTH)
                .sum();
        System.out.printf(
                "| %d | %d | %s | %s | %s | %s |%n",
                blocks.blockSize(),
                blocks.count(),
                share(stored),
                share(paths),
                share(128 * blocks.count()),
                share(64 * blocks.count()));
    }

    private static List<Inclusion> paths(MerkleTree tree) {
        TreeHead head = tree.head();
        return IntStream.range(0, (int) head.size())
                .mapToObj(index -> tree.inclusion(index, head).orElseThrow())
                .toList();
    }

    private static List<byte[]> blocks(int count) {
        Random random = new Random(count);
        List<byte[]> blocks =
                IntStream.range(0, count).mapToObj(index -> new byte[BLOCK]).toList();
        blocks.forEach(random::nextBytes);
        return blocks;
    }

    private static String columns(Stopwatch signing, Stopwatch verifying) {
        return "%.2f | %.2f".formatted(signing.medianMillis(), verifying.medianMillis());
    }

    private static String share(int bytes) {
        return "%.2f%%".formatted(100.0 * bytes / FILE_SIZE);
    }

    private static void require(boolean verified) {
        if (!verified) {
            throw new IllegalStateException("A block did not verify");
        }
    }
}
