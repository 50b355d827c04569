package dev.sporf.internal.paper.scheme;

import dev.sporf.internal.key.Libcrypto;
import dev.sporf.internal.key.Protection;
import dev.sporf.internal.protocol.wire.KernelRandom;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The heap holds only a random ticket for each secret. The C derives the secret from that and a seed in a safe. */
final class NativeKeeper implements Keeper {
    /** Random bytes, and then one that says whether the secret is to be inverted. */
    private static final int TICKET_LENGTH = 33;

    private static final byte[] ABSENT = {};

    private final Safe seed;
    /** Each scheme has one group, so this has one entry. */
    private final Map<BigInteger, byte[]> orders = new ConcurrentHashMap<>();

    NativeKeeper(boolean protect) {
        seed = new Safe(protect);
        seed.stock("draw a seed", 0, (safe, out) -> Libcrypto.newSeed(safe));
    }

    @Override
    public Protection protection() {
        return seed.protection();
    }

    @Override
    public byte[] draw(BigInteger bound) {
        return newTicket();
    }

    @Override
    public byte[] invert(byte[] k, Scalars scalars) {
        byte[] inverse = k.clone();
        inverse[TICKET_LENGTH - 1] ^= 1;
        return inverse;
    }

    @Override
    public byte[] dlPoint(byte[] k) {
        return seed.ask("multiply a point", P256Group.POINT_LENGTH, (safe, out) -> Libcrypto.dlPoint(safe, k, out));
    }

    @Override
    public byte[] dlPower(byte[] k, PaperGroup group) {
        byte[] order = encoded(group.order());
        byte[] base = Numbers.bytes(group.generator());
        byte[] prime = Numbers.bytes(group.prime());
        return seed.ask(
                "raise to a power", prime.length, (safe, out) -> Libcrypto.dlPower(safe, k, order, base, prime, out));
    }

    @Override
    public byte[] dlOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, Scalars scalars) {
        byte[] order = encoded(scalars.order());
        return seed.ask(
                "open a commitment",
                Numbers.length(scalars.order()),
                (safe, out) -> Libcrypto.dlOpen(safe, k, trapdoors.get(0), m, second(trapdoors), s, order, out));
    }

    @Override
    public BigInteger newModulus(int modulusBits, BigInteger exponent) {
        byte[] e = Numbers.bytes(exponent);
        return new BigInteger(
                1, seed.ask("find primes", modulusBits / Byte.SIZE, (safe, out) -> Libcrypto.newModulus(safe, e, out)));
    }

    @Override
    public byte[] rsaPower(byte[] k, BigInteger e, BigInteger n) {
        return seed.ask(
                "raise to a power",
                Numbers.length(n),
                (safe, out) -> Libcrypto.rsaPower(safe, k, Numbers.bytes(e), Numbers.bytes(n), out));
    }

    @Override
    public byte[] rsaOpen(byte[] k, List<byte[]> trapdoors, byte[] m, byte[] s, BigInteger n) {
        byte[] modulus = Numbers.bytes(n);
        return seed.ask(
                "open a commitment",
                modulus.length,
                (safe, out) -> Libcrypto.rsaOpen(safe, k, trapdoors.get(0), m, second(trapdoors), s, modulus, out));
    }

    @Override
    public byte[] drawStarts(int chains, int linkLength) {
        return newTicket();
    }

    @Override
    public byte[] chainLink(byte[] starts, byte[] id, int chain, int position, int linkLength) {
        byte[] place = {(byte) chain, (byte) position};
        return seed.ask("walk a chain", linkLength, (safe, out) -> Libcrypto.chainLink(safe, starts, id, place, out));
    }

    @Override
    public void close() {
        seed.close();
    }

    /** With the constant for Montgomery's method, which would take the C longer than an on-line step. */
    private byte[] encoded(BigInteger order) {
        return orders.computeIfAbsent(
                order,
                n -> FixedFields.join(
                        Numbers.bytes(n),
                        Numbers.residue(BigInteger.ONE.shiftLeft(512).mod(n), n)));
    }

    private static byte[] newTicket() {
        byte[] ticket = KernelRandom.bytes(TICKET_LENGTH);
        ticket[TICKET_LENGTH - 1] = 0;
        return ticket;
    }

    private static byte[] second(List<byte[]> trapdoors) {
        return trapdoors.size() == 2 ? trapdoors.get(1) : ABSENT;
    }
}
