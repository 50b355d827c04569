package dev.sporf.internal.protocol.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.root.SoftwareKey;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each bad quote is properly signed unless the signature is the point, so that one check alone refuses it. */
class AttestationKeyTest {
    private static final Hash DATA = Sha256.of(new byte[] {1});
    private static final SortedMap<Integer, Hash> PCRS = new TreeMap<>(Map.of(0, Hash.ZERO, 10, DATA));
    private static final SoftwareKey SIGNER = SoftwareKey.generate();
    private static final AttestationKey KEY = AttestationKey.parse(SIGNER.publicKey());
    private static final Quote GOOD = SIGNER.quote(DATA, PCRS, 0xFFFFFFFFL, 7);

    /** Where the selection's count is: before one selection of three bytes, and the digest. */
    private static final int SELECTION = GOOD.attest().length() - 34 - 6 - 4;

    @Test
    void returnsWhatAGoodQuoteSays() throws Exception {
        QuoteInfo info = KEY.verify(GOOD, DATA);

        assertThat(info.resetCount()).isEqualTo(0xFFFFFFFFL);
        assertThat(info.restartCount()).isEqualTo(7);
        assertThat(info.selection()).containsExactly(0, 10);
        assertThat(KEY.machine()).isEqualTo(Sha256.of(SIGNER.publicKey().toArray()));
    }

    @Test
    void refusesAnotherKeysSignature() {
        assertRefused(SoftwareKey.generate().quote(DATA, PCRS, 0, 0), "does not verify");
    }

    @Test
    void refusesASignatureOfZeros() {
        Encoder zeros = new Encoder()
                .u16(0x18)
                .u16(0x0B)
                .u16(32)
                .hash(Hash.ZERO)
                .u16(32)
                .hash(Hash.ZERO);
        assertRefused(withSignature(Bytes.of(zeros.toArray())), "does not verify");
    }

    @ParameterizedTest
    @CsvSource({"1, 0x14, signed with RSASSA", "1, 0x1C, EC-Schnorr", "3, 0x04, SHA-1", "3, 0x0C, SHA-384"})
    void refusesOtherSchemesAndHashesByName(int offset, int value, String reason) {
        assertRefused(withSignature(set(GOOD.signature(), offset, value)), reason);
    }

    @Test
    void refusesAnotherMagic() {
        assertRefused(signed(set(GOOD.attest(), 0, 0)), "TPM_GENERATED");
    }

    @Test
    void refusesAnotherType() {
        assertRefused(signed(set(GOOD.attest(), 5, 0x17)), "type 0x8017");
    }

    @Test
    void refusesOtherQualifyingData() {
        assertRefused(SIGNER.quote(Hash.ZERO, PCRS, 0, 0), "qualifying data");
    }

    @Test
    void refusesAnotherBankByName() {
        assertRefused(signed(set(GOOD.attest(), SELECTION + 5, 0x04)), "SHA-1 bank");
    }

    @Test
    void refusesASecondSelection() {
        byte[] attest = GOOD.attest().toArray();
        Encoder twice = new Encoder().raw(Arrays.copyOf(attest, SELECTION)).u32(2);
        twice.u16(0x0B).u8(0).raw(Arrays.copyOfRange(attest, SELECTION + 4, attest.length));
        assertRefused(signed(Bytes.of(twice.toArray())), "2 selections");
    }

    @Test
    void refusesAHugeCountOfSelections() {
        assertRefused(signed(set(GOOD.attest(), SELECTION, 0xFF)), "bank");
    }

    @Test
    void refusesTheRightValuesUnderOtherIndexes() {
        SortedMap<Integer, Hash> moved = new TreeMap<>(Map.of(0, Hash.ZERO, 9, DATA));
        assertRefused(new Quote(GOOD.attest(), GOOD.signature(), moved), "selects the PCRs [0, 10]");
    }

    @Test
    void refusesOtherValues() {
        SortedMap<Integer, Hash> other = new TreeMap<>(Map.of(0, DATA, 10, DATA));
        assertRefused(new Quote(GOOD.attest(), GOOD.signature(), other), "not the ones that were quoted");
    }

    @Test
    void refusesBytesMissingOrLeftOver() {
        assertRefused(signed(resize(GOOD.attest(), 1)), "TPMS_ATTEST has 1 bytes left over");
        assertRefused(signed(resize(GOOD.attest(), -1)), "TPMS_ATTEST is cut short");
        assertRefused(withSignature(resize(GOOD.signature(), 1)), "TPMT_SIGNATURE has 1 bytes left over");
        assertRefused(withSignature(resize(GOOD.signature(), -1)), "TPMT_SIGNATURE is cut short");
    }

    @Test
    void checksRsaSignatures() throws Exception {
        KeyPair pair = generate("RSA", 2048);
        Signature signer = Signature.getInstance("SHA256withRSA");
        signer.initSign(pair.getPrivate());
        signer.update(GOOD.attest().toArray());
        Bytes signature = Bytes.of(
                new Encoder().u16(0x14).u16(0x0B).u16(256).raw(signer.sign()).toArray());
        AttestationKey key = AttestationKey.parse(Bytes.of(pair.getPublic().getEncoded()));
        Quote changed = new Quote(set(GOOD.attest(), 10, ~GOOD.attest().toArray()[10]), signature, PCRS);

        assertThat(key.verify(withSignature(signature), DATA).restartCount()).isEqualTo(7);
        assertThatThrownBy(() -> key.verify(changed, DATA)).hasMessageContaining("does not verify");
        assertThatThrownBy(() -> key.verify(withSignature(set(signature, 1, 0x16)), DATA))
                .hasMessageContaining("RSA-PSS");
    }

    @ParameterizedTest
    @CsvSource({"RSA, 1024, RSA with 1024 bits", "EC, 384, P-384", "Ed25519, 255, Ed25519", "RSASSA-PSS, 1024, RSA-PSS"
    })
    void refusesOtherKeysByName(String algorithm, int bits, String name) throws Exception {
        Bytes spki = Bytes.of(generate(algorithm, bits).getPublic().getEncoded());

        assertThatThrownBy(() -> AttestationKey.parse(spki))
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining(name);
    }

    @Test
    void refusesAPointOffTheCurveAndTrailingBytes() {
        Bytes spki = SIGNER.publicKey();

        assertThatThrownBy(() -> AttestationKey.parse(set(spki, 90, spki.toArray()[90] ^ 1)))
                .hasMessageContaining("not a point");
        assertThatThrownBy(() -> AttestationKey.parse(resize(spki, 1))).hasMessageContaining("DER");
    }

    @Property(seed = "1")
    void anyChangedKeyIsMalformed(
            @ForAll @IntRange(max = 90) int offset, @ForAll @IntRange(min = 4, max = 255) int flip) {
        Bytes changed = set(SIGNER.publicKey(), offset, SIGNER.publicKey().toArray()[offset] ^ flip);

        assertThatThrownBy(() -> AttestationKey.parse(changed)).isInstanceOf(MalformedException.class);
    }

    @Property(seed = "2")
    void anyChangedSignatureIsRefused(
            @ForAll @IntRange(max = 71) int offset, @ForAll @IntRange(min = 1, max = 255) int flip) {
        assertRefused(
                withSignature(set(GOOD.signature(), offset, GOOD.signature().toArray()[offset] ^ flip)), "");
    }

    @Property(seed = "3")
    void rubbishIsRefused(@ForAll byte[] rubbish) {
        Bytes afterTheHeader =
                Bytes.of(new Encoder().u32(0xFF544347L).u16(0x8018).raw(rubbish).toArray());

        assertRefused(withSignature(Bytes.of(rubbish)), "");
        assertThatThrownBy(() -> QuoteInfo.parse(afterTheHeader)).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> AttestationKey.parse(Bytes.of(rubbish))).isInstanceOf(MalformedException.class);
    }

    @Property(seed = "4")
    void whatIsEncodedParsesAndNoPrefixOfItDoes(
            @ForAll byte[] data, @ForAll long clock, @ForAll Set<@IntRange(max = 31) Integer> pcrs, @ForAll int cut) {
        QuoteInfo info =
                new QuoteInfo(Bytes.of(data), Bytes.of(data), clock, 1, 2, true, ~clock, new TreeSet<>(pcrs), DATA);
        Bytes prefix =
                resize(info.encode(), -1 - Math.floorMod(cut, info.encode().length()));

        assertThat(QuoteInfo.parse(info.encode())).isEqualTo(info);
        assertThatThrownBy(() -> QuoteInfo.parse(prefix)).isInstanceOf(MalformedException.class);
    }

    private static void assertRefused(Quote quote, String reason) {
        assertThatThrownBy(() -> KEY.verify(quote, DATA))
                .isInstanceOf(BadQuoteException.class)
                .hasMessageContaining(reason);
    }

    private static Quote signed(Bytes attest) {
        return new Quote(attest, SIGNER.sign(attest), PCRS);
    }

    private static Quote withSignature(Bytes signature) {
        return new Quote(GOOD.attest(), signature, PCRS);
    }

    private static Bytes set(Bytes bytes, int offset, int value) {
        byte[] changed = bytes.toArray();
        changed[offset] = (byte) value;
        return Bytes.of(changed);
    }

    private static Bytes resize(Bytes bytes, int by) {
        return Bytes.of(Arrays.copyOf(bytes.toArray(), bytes.length() + by));
    }

    private static KeyPair generate(String algorithm, int bits) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        return generator.generateKeyPair();
    }
}
