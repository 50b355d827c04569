package dev.sporf.internal.paper.scheme;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.key.MemoryProtection;
import dev.sporf.internal.key.Protection;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Mgf;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/** A many-times key and a one-time scheme's trapdoors. Any number of threads may use it. */
public final class LongTermKey implements AutoCloseable {
    private final SchemeName name;
    private final String engine;
    private final Factors factors;
    private final Keeper keeper;
    private final ManyTimesScheme.SchemeSigner manyTimes;
    private final OneTimeScheme.SchemeSigner oneTime;
    /** Every verification key, up to its {@code C}. */
    private final byte[] sharedFields;

    /** Held for reading while the secrets are in use, and for writing to erase them. */
    private final StampedLock lock = new StampedLock();

    private volatile Protection protection;
    private boolean closed;

    /** Takes over the factors. */
    LongTermKey(SchemeName name, Arithmetic arithmetic, Factors factors) {
        this.name = name;
        this.engine = arithmetic.name();
        this.factors = factors;
        this.manyTimes = name.manyTimesScheme().generate(factors);
        this.keeper = arithmetic.newKeeper();
        this.oneTime = name.oneTimeScheme().generate(keeper);
        this.protection = factors.protection().and(keeper.protection());
        this.sharedFields = Mgf.enc(
                name.scheme().getBytes(US_ASCII),
                name.profile().label().getBytes(US_ASCII),
                FixedFields.join(manyTimes.publicKey(), oneTime.publicKey()));
    }

    /** Searches for two safe primes, which in the default profile takes many seconds. */
    public static LongTermKey generate(SchemeName name, MemoryProtection protection) {
        Arithmetic arithmetic = Arithmetic.best(protection);
        return new LongTermKey(
                name, arithmetic, arithmetic.newFactors(name.profile().modulusBits()));
    }

    public SchemeName name() {
        return name;
    }

    /** Names the code that does the arithmetic. */
    public String engine() {
        return engine;
    }

    /** What protects its secrets, and those of its one-time keys. */
    public Protection protection() {
        long stamp = lock.readLock();
        try {
            if (!closed) {
                protection = factors.protection().and(keeper.protection());
            }
            return protection;
        } finally {
            lock.unlockRead(stamp);
        }
    }

    /**
     * The whole off-line step: a commitment, and the many-times signature on it.
     *
     * @throws IllegalStateException if this key is closed, or the signature came out wrong
     */
    public OneTimeKey newOneTimeKey() {
        long stamp = lock.readLock();
        try {
            if (closed) {
                throw new IllegalStateException("The long-term key is closed");
            }
            OneTimeScheme.Commitment commitment = commit();
            return new OneTimeKey(this, commitment, certify(commitment));
        } finally {
            lock.unlockRead(stamp);
        }
    }

    OneTimeScheme.Commitment commit() {
        return oneTime.commit();
    }

    /** Returns {@code sigma}. */
    byte[] certify(OneTimeScheme.Commitment commitment) {
        return manyTimes.sign(verificationKey(commitment.value));
    }

    byte[] verificationKey(byte[] commitment) {
        return FixedFields.join(sharedFields, Mgf.enc(commitment));
    }

    /** Returns {@code pi}, or null if this key is closed. */
    byte @Nullable [] open(byte[] secret, byte[] commitment, Hash document) {
        byte[] m = SchemeVerifier.message(name, verificationKey(commitment), document);
        long stamp = lock.readLock();
        try {
            return closed ? null : oneTime.open(secret, m);
        } finally {
            lock.unlockRead(stamp);
        }
    }

    /** Waits for steps under way, and erases the secrets. Its one-time keys then sign nothing. */
    @Override
    public void close() {
        long stamp = lock.writeLock();
        try {
            if (!closed) {
                closed = true;
                oneTime.erase();
                keeper.close();
                factors.close();
            }
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    @Override
    public String toString() {
        return "LongTermKey[" + name + "]";
    }
}
