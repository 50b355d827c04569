package dev.sporf.internal.protocol.puzzle;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PuzzleParsersTest {
    private static final JsonValue CASE = PuzzleVectors.ALL.get("cases").items().get(2);
    private static final String PUBLIC = PuzzleVectors.PUBLIC_FILE;

    @Property(seed = "11", tries = 500)
    void aChangedSolutionIsReadBackOrRefused(
            @ForAll boolean signed, @ForAll @IntRange(max = 2000) int at, @ForAll byte to) {
        try {
            Solution solution =
                    Solution.parse(change(CASE.get(signed ? "fvds" : "aura").text(), at, to));
            assertThat(Solution.parse(solution.field())).isEqualTo(solution);
        } catch (MalformedException e) {
            assertThat(e).message().isNotBlank();
        }
    }

    @Property(seed = "12", tries = 300)
    void aChangedListIsReadOrRefused(@ForAll @IntRange(max = 600) int at, @ForAll byte to) {
        try {
            assertThat(ClientKeyFiles.readPublic(change(PUBLIC, at, to).getBytes(UTF_8)))
                    .hasSizeLessThan(2);
        } catch (MalformedException e) {
            assertThat(e).message().doesNotContain(PUBLIC.substring(20, 40));
        }
    }

    @Example
    void aSolutionIsOfOneKindAndOfExactLengths() {
        String aura = CASE.get("aura").text();
        Challenge challenge = Solution.parse(aura).challenge();

        assertThatThrownBy(() -> Solution.parse(challenge.field())).hasMessageContaining("either");
        assertThatThrownBy(() -> Solution.parse(aura + ", fvds=::")).hasMessageContaining("either");
        assertThatThrownBy(() -> Solution.parse(aura + ", x=" + "y".repeat(2048)))
                .hasMessageContaining("2048");
        assertThatThrownBy(() -> Solution.parse(new AuraSolution(challenge, Bytes.of(new byte[17]), 0).field()))
                .hasMessageContaining("16 bytes");
    }

    @Example
    void aListIsReadAsEditorsSaveIt() {
        String list = "# clients\r\n\r\n  " + PUBLIC.replace(" ", "\t").strip() + " and more\r\n\uFEFF" + PUBLIC;

        assertThat(ClientKeyFiles.readPublic(list.getBytes(UTF_16)))
                .containsExactly(PuzzleVectors.KEY.publicKey(), PuzzleVectors.KEY.publicKey());
    }

    @Example
    void aWrongKeyFileIsNamed() {
        String secret = PuzzleVectors.PRIVATE_FILE;

        assertThatThrownBy(() -> ClientKeyFiles.readPublic((PUBLIC + secret).getBytes(UTF_8)))
                .hasMessageStartingWith("line 2: this is a private key");
        assertThatThrownBy(() -> ClientKeyFiles.readPublic((PUBLIC.strip() + PUBLIC).getBytes(UTF_8)))
                .hasMessageContaining("two keys");
        assertThatThrownBy(() -> ClientKeyFiles.readPrivate(PUBLIC.getBytes(UTF_8)))
                .hasMessageContaining("this is a public key");
        assertThatThrownBy(() -> ClientKeyFiles.readPrivate(new byte[0])).hasMessageContaining("found 0");
        byte[] damaged = change(secret, 60, (byte) (secret.charAt(60) == 'A' ? 'B' : 'A'))
                .getBytes(UTF_8);
        assertThatThrownBy(() -> ClientKeyFiles.readPrivate(damaged)).hasMessageContaining("damaged");
    }

    @Example
    void thePapersSizeIsNotTakenFromAFile() {
        FvdsPublicKey small = FvdsPrivateKey.generate(FvdsPublicKey.PAPER_BITS).publicKey();

        assertThatThrownBy(() -> ClientKeyFiles.readPublic(
                        ClientKeyFiles.writePublic(small, "").getBytes(UTF_8)))
                .hasMessageContaining("3072 bits");
    }

    private static String change(String text, int at, byte to) {
        StringBuilder changed = new StringBuilder(text);
        changed.setCharAt(at % text.length(), (char) Byte.toUnsignedInt(to));
        return changed.toString();
    }
}
