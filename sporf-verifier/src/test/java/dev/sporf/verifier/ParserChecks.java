package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.http.DigestField;
import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.http.StructuredFields;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.PublicArea;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.boot.PeImage;
import dev.sporf.verifier.internal.message.AttestUrl;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What holds for any bytes: a parser refuses them as malformed, in words that are safe to print, or reads a value that
 * survives being written and read again. Each check says whether any of its parsers accepted the input.
 */
final class ParserChecks {
    private static final Target REQUEST = Target.parse("https://shop.example/a/b");

    private ParserChecks() {}

    static boolean quote(byte[] input) {
        Bytes bytes = Bytes.of(input);
        return anyOf(
                roundTrip(() -> QuoteInfo.parse(bytes), info -> QuoteInfo.parse(info.encode())),
                roundTrip(() -> AttestationKey.parse(bytes), key -> AttestationKey.parse(key.encoded())),
                parse(() -> PublicArea.parse(bytes).name()),
                asSignature(bytes));
    }

    static boolean log(byte[] input) {
        Optional<MeasurementList> list = parse(() -> MeasurementList.read(input));
        for (LogEntry entry : list.map(MeasurementList::entries).orElse(List.of())) {
            LogEntry again = new LogReader(entry.bytes()).next();
            assertThat(List.of(again.name(), again.digest(), again.measurement()))
                    .isEqualTo(List.of(entry.name(), entry.digest(), entry.measurement()));
        }
        return list.isPresent();
    }

    static boolean boot(byte[] input) {
        Optional<BootLog> read = parse(() -> BootLog.read(input));
        read.ifPresent(log -> {
            BootLog again = BootLog.read(log.bytes());
            assertThat(again.events()).isEqualTo(log.events());
            assertThat(again.pcrs()).isEqualTo(log.pcrs());
            log.events().stream().filter(event -> !Grub.isHarmless(event)).forEach(BootEvent::description);
        });
        return anyOf(read, parse(() -> new PeImage(input).authenticode()));
    }

    static boolean proof(byte[] input) {
        return parse(() -> Json.parse(input))
                .filter(json -> anyOf(
                        roundTrip(json, KeyProof::read, KeyProof::toJson),
                        roundTrip(json, Seal::read, Seal::toJson),
                        roundTrip(json, StaticProof::read, StaticProof::toJson)))
                .isPresent();
    }

    static boolean policy(byte[] input) {
        Optional<byte[]> written = parse(() -> PolicyReader.read(input)).map(PolicyWriter::write);
        written.ifPresent(
                once -> assertThat(PolicyWriter.write(PolicyReader.read(once))).isEqualTo(once));
        return written.isPresent();
    }

    static boolean field(byte[] input) {
        String value = new String(input, ISO_8859_1);
        var dictionary = parse(() -> StructuredFields.parseDictionary(value));
        dictionary.ifPresent(members -> members.values().forEach(ParserChecks::assertCanonical));
        return anyOf(
                dictionary,
                parse(() -> DigestField.parse(value)),
                parse(() -> AttestUrl.parse(value, REQUEST).base().toUri()));
    }

    private static void assertCanonical(Member member) {
        String once = member.serialize();
        assertThat(StructuredFields.parseDictionary("a=" + once).get("a").serialize())
                .isEqualTo(once);
    }

    private static Optional<QuoteInfo> asSignature(Bytes signature) {
        Quote quote = new Quote(FuzzSeeds.QUOTE.attest(), signature, FuzzSeeds.QUOTE.pcrs());
        try {
            return Optional.of(
                    FuzzSeeds.KEY.verify(quote, FuzzSeeds.KEY_PROOF.epoch().qualifyingData()));
        } catch (BadQuoteException e) {
            assertPrintable(e);
            return Optional.empty();
        }
    }

    private static <T> Optional<T> roundTrip(
            JsonValue json, Function<JsonValue, T> reader, Function<T, JsonObject> writer) {
        return roundTrip(() -> reader.apply(json), value -> reader.apply(Json.parse(Json.write(writer.apply(value)))));
    }

    private static <T> Optional<T> roundTrip(Supplier<T> parser, Function<T, T> writeAndRead) {
        Optional<T> parsed = parse(parser);
        parsed.ifPresent(value -> assertThat(writeAndRead.apply(value)).isEqualTo(value));
        return parsed;
    }

    private static <T> Optional<T> parse(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (MalformedException e) {
            assertPrintable(e);
            return Optional.empty();
        }
    }

    private static void assertPrintable(Exception refusal) {
        if (refusal.getMessage().chars().anyMatch(Character::isISOControl)) {
            throw new AssertionError("A message holds a control character", refusal);
        }
    }

    private static boolean anyOf(Optional<?>... results) {
        return List.of(results).stream().anyMatch(Optional::isPresent);
    }
}
