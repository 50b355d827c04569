package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PeImageTest {
    /** Headers to byte 512, two sections that are listed out of order, 16 more bytes, and a signature of 16. */
    static byte[] program(long seed) {
        byte[] bytes = new byte[800];
        new Random(seed).nextBytes(bytes);
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        file.putChar(0, (char) 0x5a4d).putInt(0x3c, 64).putInt(64, 0x4550);
        file.putChar(70, (char) 2).putChar(84, (char) 240).putChar(88, (char) 0x20b);
        file.putInt(148, 512).putInt(196, 16).putInt(232, 784).putInt(236, 16);
        file.put(328, ".linux\0\0".getBytes(US_ASCII)).putInt(344, 128).putInt(348, 640);
        file.putInt(384, 128).putInt(388, 512);
        return bytes;
    }

    @Test
    void allIsHashedButTheChecksumAndTheSignatures() {
        byte[] file = program(1);
        PeImage image = new PeImage(file);

        assertThat(image.sections().get(0).name()).isEqualTo(".linux");
        assertThat(image.authenticode())
                .isEqualTo(Sha256.of(
                        Arrays.copyOf(file, 152),
                        Arrays.copyOfRange(file, 156, 232),
                        Arrays.copyOfRange(file, 240, 784)));
    }

    @Test
    void aProgramThatIsCutShortIsRefused() {
        for (int length = 0; length < 784; length++) {
            byte[] cut = Arrays.copyOf(program(1), length);
            assertThatThrownBy(() -> new PeImage(cut).authenticode()).isInstanceOf(MalformedException.class);
        }
    }
}
