package dev.sporf.internal.protocol.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Optional;

/**
 * How a client says which epoch it has, so that a seal can leave out what is the same. Names are short, since nothing
 * rests on them: what a client fills in is checked as if it had been sent. They cover every field, so that a damaged
 * copy is replaced.
 *
 * @param web names the web machine's state, which is all of its attestation but {@code attest} and {@code signature}
 * @param time the same for the time server
 */
public record EpochName(String whole, String web, String time) {
    /** From a client that has no epoch. */
    public static final EpochName NONE = new EpochName("", "", "");

    private static final int DIGITS = 16;

    public static EpochName of(Epoch epoch) {
        Hash web = state(epoch.attestation());
        Hash time = state(epoch.time().attestation());
        Hash whole = Sha256.of(
                epoch.qualifyingData().bytes(),
                epoch.time().qualifyingData().bytes(),
                epoch.attestation().quote().attest().toArray(),
                epoch.attestation().quote().signature().toArray(),
                web.bytes(),
                time.bytes());
        return new EpochName(shorten(whole), shorten(web), shorten(time));
    }

    public static EpochName of(Optional<Epoch> epoch) {
        return epoch.map(EpochName::of).orElse(NONE);
    }

    public static EpochName parse(String text) {
        if (text.isEmpty()) {
            return NONE;
        }
        try {
            Text.parseHex(text, 3 * DIGITS / 2);
        } catch (MalformedException e) {
            throw new MalformedException("the parameter \"have\" must be empty, or 48 lower-case hex digits", e);
        }
        return new EpochName(text.substring(0, DIGITS), text.substring(DIGITS, 2 * DIGITS), text.substring(2 * DIGITS));
    }

    @Override
    public String toString() {
        return whole + web + time;
    }

    private static Hash state(Attestation attestation) {
        Encoder state =
                new Encoder().hash(attestation.machine()).raw(attestation.run().bytes());
        attestation.quote().pcrs().forEach((number, value) -> state.u64(number).hash(value));
        for (LogName name : LogName.values()) {
            state.u64(attestation.log(name).count());
            if (name.pcr().isEmpty()) {
                attestation.log(name).head().ifPresent(state::hash);
            }
        }
        attestation.certificate().ifPresent(certificate -> add(certificate, state));
        return Sha256.of(state.toArray());
    }

    private static void add(Envelope certificate, Encoder state) {
        state.raw(certificate.payload().toArray());
        certificate.signatures().forEach(each -> state.raw(each.keyid().getBytes(UTF_8)));
        certificate.signatures().forEach(each -> state.raw(each.sig().toArray()));
    }

    private static String shorten(Hash hash) {
        return hash.hex().substring(0, DIGITS);
    }
}
