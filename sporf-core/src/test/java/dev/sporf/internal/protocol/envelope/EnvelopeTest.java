package dev.sporf.internal.protocol.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    /** The key of the example in DSSE's specification. */
    private static final P256PrivateKey KEY = new P256PrivateKey(
            new BigInteger("97358161215184420915383655311931858321456579547487070936769975997791359926199"));

    @Test
    void signsAsTheSpecificationsExampleDoes() throws Exception {
        Envelope envelope = Envelope.of("http://example.com/HelloWorld", "hello world".getBytes(UTF_8));
        byte[] raw = Base64.getDecoder()
                .decode("A3JqsQGtVsJ2O2xqrI5IcnXip5GToJ3F+FnZ+O88SjtR6rDAajabZKciJTfUiHqJPcIAriEGAHTVeCUjW2JIZA==");
        byte[] der = StandardDSAEncoding.INSTANCE.encode(
                P256PublicKey.CURVE.getN(), new BigInteger(1, raw, 0, 32), new BigInteger(1, raw, 32, 32));

        assertThat(envelope.toBeSigned())
                .asString(UTF_8)
                .isEqualTo("DSSEv1 29 http://example.com/HelloWorld 11 hello world");
        assertThat(envelope.signedBy(KEY).signedBy(KEY)).isEqualTo(envelope.with(KEY.publicKey(), Bytes.of(der)));
    }

    @Test
    void anyPayloadSurvivesTheWireWithItsSignature() {
        Random random = new Random(18);
        for (int length = 0; length < 40; length++) {
            byte[] payload = new byte[length];
            random.nextBytes(payload);
            Envelope signed = Envelope.of("é" + length, payload).signedBy(KEY);
            Envelope read = Envelope.read(Json.parse(Json.write(signed.toJson())));
            assertThat(read).isEqualTo(signed);
            assertThat(read.signers(List.of(KEY.publicKey(), KEY.publicKey()))).containsExactly(KEY.publicKey());
        }
    }

    @Test
    void keysAreReadAsPeoplePasteThem() {
        P256PublicKey key = KEY.publicKey();
        for (String newline : List.of("\n", "\r\n", "\n    ", " ", "\n\n")) {
            assertThat(P256PublicKey.parse("ours:" + newline + key.pem().replace("\n", newline)))
                    .isEqualTo(key);
            assertThat(P256PrivateKey.parse(KEY.pem().replace("\n", newline)).publicKey())
                    .isEqualTo(key);
        }
        assertThat(P256PublicKey.parse(key.encoded().base64())).isEqualTo(key);
        assertThatThrownBy(() -> P256PublicKey.parse(key.pem() + key.pem())).hasMessageContaining("several");
        assertThatThrownBy(() -> P256PublicKey.parse(KEY.pem())).hasMessageContaining("a private key");
        assertThatThrownBy(() -> P256PrivateKey.parse(key.pem())).hasMessageContaining("PUBLIC KEY");
        assertThatThrownBy(() -> P256PrivateKey.parse(KEY.pem().substring(0, 99)))
                .hasMessageContaining("cut short");
    }

    @Test
    void noOtherBytesAreTheSamePublicKeyOrAnother() {
        byte[] spki = KEY.publicKey().encoded().toArray();
        for (int bit = 0; bit < 8 * spki.length; bit++) {
            byte[] changed = spki.clone();
            changed[bit / 8] ^= (byte) (1 << (bit % 8));
            assertThatThrownBy(() -> P256PublicKey.of(Bytes.of(changed))).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void aPolicyIsExpiringInItsLastQuarterOrItsLastHours() {
        Instant end = Instant.EPOCH.plus(Duration.ofDays(8));
        PolicyTerm days = new PolicyTerm(1, Instant.EPOCH, end);
        assertThat(days.isExpiring(end.minus(Duration.ofHours(49)))).isFalse();
        assertThat(days.isExpiring(end.minus(Duration.ofHours(47)))).isTrue();
        PolicyTerm hours = new PolicyTerm(1, end.minus(Duration.ofHours(8)), end);
        assertThat(hours.isExpiring(end.minus(Duration.ofHours(7)))).isFalse();
        assertThat(hours.isExpiring(end.minus(Duration.ofHours(5)))).isTrue();
    }
}
