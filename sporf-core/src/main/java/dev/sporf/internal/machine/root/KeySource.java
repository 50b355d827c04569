package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import tss.tpm.TPMT_PUBLIC;
import tss.tpm.TPM_HANDLE;

/** Where one attestation key comes from. */
interface KeySource {
    TpmKey derive(TpmConnection connection) throws IOException;

    /** A cloud's template is used as it stands, since the cloud has certified the key that it gives. */
    static KeySource of(Role role, KeyTemplates templates, Path stateDir) throws IOException {
        Integer place = templates.index(role);
        if (place == null) {
            TPMT_PUBLIC template = TpmKey.template(role, new KeyFiles(stateDir).loadOrCreateTpmSecret());
            return connection -> fromOwnTemplate(connection, template);
        }
        return connection -> {
            try {
                TpmKey key = TpmKey.isPersistent(place)
                        ? atHandle(connection, role, place)
                        : fromStoredTemplate(connection, role, place);
                return checked(key, role, place);
            } catch (MalformedException e) {
                throw refusal(role, place, "will not do: " + e.getMessage());
            }
        };
    }

    private static TpmKey fromOwnTemplate(TpmConnection connection, TPMT_PUBLIC template) throws IOException {
        try {
            return TpmKey.derive(connection, template);
        } catch (TpmRefusal e) {
            if (!e.isOfAlgorithm()) {
                throw e;
            }
            throw new TpmRefusal(
                    "it makes no ECDSA key on the curve P-256 (" + e.getMessage() + ")",
                    "Make an RSA key with tpm2_createak and tpm2_evictcontrol, and give its handle as"
                            + " sporf.tpm.web-template, or to a time server as --time-template.");
        }
    }

    private static TpmKey fromStoredTemplate(TpmConnection connection, Role role, int index) throws IOException {
        Bytes stored = NvMemory.read(connection, index).orElseThrow(() -> refusal(role, index, "cannot be read"));
        return TpmKey.derive(connection, parse(stored).orElseThrow(() -> refusal(role, index, "holds no TPMT_PUBLIC")));
    }

    private static TpmKey atHandle(TpmConnection connection, Role role, int handle) throws IOException {
        try {
            TPMT_PUBLIC area = connection.call(tpm -> tpm.ReadPublic(TPM_HANDLE.from(handle))).outPublic;
            return new TpmKey.Persistent(PublicArea.parse(Bytes.of(area.toBytes())), handle);
        } catch (TpmRefusal e) {
            throw refusal(role, handle, "cannot be read (" + e.getMessage() + ")");
        }
    }

    private static TpmKey checked(TpmKey key, Role role, int place) throws TpmRefusal {
        Optional<String> missing = key.area().missingAttribute();
        if (missing.isPresent()) {
            throw refusal(role, place, "lacks the attribute " + missing.get());
        }
        var unused = key.publicKey();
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

    private static TpmRefusal refusal(Role role, int place, String problem) {
        return TpmKey.isPersistent(place)
                ? new TpmRefusal(
                        String.format("the %s key at the handle 0x%08x %s", role, place, problem),
                        "Name the handle of an attestation key (tpm2_getcap handles-persistent lists them), or none.")
                : new TpmRefusal(
                        String.format("the %s key's template at NV index 0x%08x %s", role, place, problem),
                        "Name the index of an attestation key's template (tpm2_nvreadpublic lists them), or none.");
    }
}
