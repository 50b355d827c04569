package dev.sporf.internal.root;

import dev.sporf.internal.quote.PublicArea;
import dev.sporf.internal.quote.Role;
import dev.sporf.internal.wire.Bytes;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tss.tpm.TPMT_PUBLIC;

/**
 * What a TPM derives the attestation keys from. A cloud that certifies such keys stores their templates in NV memory.
 *
 * @param web the NV index of the web key's template, or null for Sporf's own
 * @param time the same for the time key
 */
public record KeyTemplates(@Nullable Integer web, @Nullable Integer time) {
    public static final KeyTemplates OWN = new KeyTemplates(null, null);

    TpmKey derive(TpmConnection connection, Role role) throws IOException {
        Integer index = role == Role.WEB ? web : time;
        if (index == null) {
            return TpmKey.derive(connection, TpmKey.template(role));
        }
        Bytes stored = NvMemory.read(connection, index).orElseThrow(() -> refusal(role, index, "cannot be read"));
        TpmKey key = TpmKey.derive(
                connection, parse(stored).orElseThrow(() -> refusal(role, index, "holds no TPMT_PUBLIC")));
        PublicArea area = key.area();
        if (area.missingAttribute().isPresent()) {
            throw refusal(
                    role,
                    index,
                    "lacks the attribute " + area.missingAttribute().get());
        }
        return key;
    }

    private static Optional<TPMT_PUBLIC> parse(Bytes stored) {
        try {
            return Optional.of(TPMT_PUBLIC.fromBytes(stored.toArray()));
        } catch (RuntimeException | AssertionError e) {
            // TSS.Java has no exception of its own for bad input.
            return Optional.empty();
        }
    }

    private static TpmRefusal refusal(Role role, int index, String problem) {
        return new TpmRefusal(
                String.format("the %s key's template at NV index 0x%08x %s", role, index, problem),
                "Name the index of an attestation key's template (tpm2_nvreadpublic lists them), or none.");
    }
}
