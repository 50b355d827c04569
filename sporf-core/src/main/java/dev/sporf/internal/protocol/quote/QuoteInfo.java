package dev.sporf.internal.protocol.quote;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a quote's TPMS_ATTEST says. It is the TPM's word only where {@link AttestationKey} returned it.
 *
 * @param signer the qualified name of the key that signed
 * @param clock how many milliseconds the TPM has been powered; unsigned
 * @param resetCount how often the machine has booted
 * @param restartCount how often it has resumed since
 * @param safe whether the TPM has never reported a later clock
 * @param selection the quoted PCRs of the SHA-256 bank
 * @param pcrDigest the hash of their values, in ascending order
 */
public record QuoteInfo(
        Bytes signer,
        Bytes qualifyingData,
        long clock,
        long resetCount,
        long restartCount,
        boolean safe,
        long firmwareVersion,
        SortedSet<Integer> selection,
        Hash pcrDigest) {

    private static final long TPM_GENERATED = 0xFF544347L;
    private static final int ST_ATTEST_QUOTE = 0x8018;

    /** A PC's TPM has 24 PCRs, and takes no shorter bitmap. */
    private static final int MIN_BITMAP_BYTES = 3;

    public QuoteInfo {
        selection = Collections.unmodifiableSortedSet(new TreeSet<>(selection));
    }

    /**
     * Reads a TPMS_ATTEST, without checking who made it.
     *
     * @throws MalformedException unless it is exactly one quote of the SHA-256 bank
     */
    public static QuoteInfo parse(Bytes attest) {
        TpmReader in = new TpmReader("TPMS_ATTEST", attest);
        readHeader(in);
        Bytes signer = Bytes.of(in.sized());
        Bytes qualifyingData = Bytes.of(in.sized());
        long clock = in.u64();
        long resetCount = in.u32();
        long restartCount = in.u32();
        boolean safe = in.u8() != 0;
        long firmwareVersion = in.u64();
        SortedSet<Integer> selection = readSelection(in);
        Hash pcrDigest = readDigest(in);
        in.end();
        return new QuoteInfo(
                signer, qualifyingData, clock, resetCount, restartCount, safe, firmwareVersion, selection, pcrDigest);
    }

    /** The digest that a quote of these PCR values carries. */
    public static Hash digestOf(SortedMap<Integer, Hash> pcrs) {
        MessageDigest digest = Sha256.newDigest();
        pcrs.values().forEach(value -> value.feed(digest));
        return Hash.finish(digest);
    }

    /** Whether the TPM was neither reset nor restarted between the two quotes. */
    public boolean isSameBootAs(QuoteInfo other) {
        return resetCount == other.resetCount && restartCount == other.restartCount;
    }

    /** The TPMS_ATTEST that says this. */
    public Bytes encode() {
        Encoder out = new Encoder().u32(TPM_GENERATED).u16(ST_ATTEST_QUOTE);
        out.u16(signer.length()).raw(signer.toArray());
        out.u16(qualifyingData.length()).raw(qualifyingData.toArray());
        out.u64(clock).u32(resetCount).u32(restartCount).u8(safe ? 1 : 0).u64(firmwareVersion);
        byte[] bitmap = bitmap();
        out.u32(1).u16(Algorithms.SHA256).u8(bitmap.length).raw(bitmap);
        return Bytes.of(out.u16(Sha256.LENGTH).hash(pcrDigest).toArray());
    }

    private byte[] bitmap() {
        BitSet bits = new BitSet();
        selection.forEach(bits::set);
        byte[] bitmap = bits.toByteArray();
        return Arrays.copyOf(bitmap, Math.max(bitmap.length, MIN_BITMAP_BYTES));
    }

    // A restricted key signs outside data too, but never data that starts with the magic.
    private static void readHeader(TpmReader in) {
        if (in.u32() != TPM_GENERATED) {
            throw new MalformedException("the TPMS_ATTEST does not start with the magic TPM_GENERATED");
        }
        int type = in.u16();
        if (type != ST_ATTEST_QUOTE) {
            throw new MalformedException(String.format("the TPMS_ATTEST has the type 0x%04x, not a quote's", type));
        }
    }

    private static SortedSet<Integer> readSelection(TpmReader in) {
        long banks = in.u32();
        NavigableSet<Integer> selection = new TreeSet<>();
        for (long i = 0; i < banks; i++) {
            int bank = in.u16();
            if (bank != Algorithms.SHA256) {
                throw new MalformedException(
                        "the quote selects the " + Algorithms.name(bank) + " bank; only the SHA-256 bank is accepted"
                                + " (a host enables it in the firmware's TPM settings, or with tpm2_pcrallocate)");
            }
            BitSet.valueOf(in.bytes(in.u8())).stream().forEach(selection::add);
        }
        if (banks != 1) {
            throw new MalformedException("the quote has " + banks + " selections, not one of the SHA-256 bank");
        }
        return selection;
    }

    private static Hash readDigest(TpmReader in) {
        byte[] digest = in.sized();
        if (digest.length != Sha256.LENGTH) {
            throw new MalformedException("the quote's PCR digest has " + digest.length + " bytes, so is not SHA-256");
        }
        return Hash.of(digest);
    }
}
