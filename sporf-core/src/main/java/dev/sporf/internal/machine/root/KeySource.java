package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import tss.tpm.TPMT_PUBLIC;

/** What has a TPM derive one attestation key. */
interface KeySource {
    TpmKey derive(TpmConnection connection) throws IOException;

    /** A cloud's template is used as it stands, since the cloud has certified the key that it gives. */
    static KeySource of(Role role, KeyTemplates templates, Path stateDir) throws IOException {
        Integer index = templates.index(role);
        if (index != null) {
            return connection -> fromStoredTemplate(connection, role, index);
        }
        TPMT_PUBLIC template = TpmKey.template(role, new KeyFiles(stateDir).loadOrCreateTpmSecret());
        return connection -> TpmKey.derive(connection, template);
    }

    private static TpmKey fromStoredTemplate(TpmConnection connection, Role role, int index) throws IOException {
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
