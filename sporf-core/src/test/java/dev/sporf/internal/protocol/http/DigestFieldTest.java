package dev.sporf.internal.protocol.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigestFieldTest {
    private static final Hash HASH = Sha256.of(new byte[0]);
    private static final String FIELD =
            "sha-512=:AQ==:, sha-256=:" + Bytes.of(HASH.bytes()).base64() + ":";

    @Test
    void readsEveryAlgorithm() {
        assertThat(DigestField.sha256(FIELD)).contains(HASH);
        assertThat(DigestField.parse(FIELD)).hasSize(2).containsEntry("sha-512", Bytes.of(new byte[] {1}));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sha-512=:AQ==:", "sha-256=:AQ==:"})
    void findsNoSha256(String field) {
        assertThat(DigestField.sha256(field)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha-256", "sha-256=\"x\"", "sha-256=(:AQ==:)", "SHA-256=:AQ==:"})
    void refusesWhatIsNoDigest(String field) {
        assertThatThrownBy(() -> DigestField.sha256(field)).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> DigestField.parse(field)).isInstanceOf(MalformedException.class);
    }
}
