package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Text;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads how long something that is signed will last. A bare number has no unit, and {@code M} could be months. */
final class Lifetime implements ITypeConverter<Duration> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,9}) ?([sSmhHdD])");
    private static final Duration MOST = Duration.ofDays(3650);

    @Override
    public Duration convert(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (form.matches()) {
            Duration life =
                    Duration.parse((form.group(2).equalsIgnoreCase("d") ? "P" : "PT") + form.group(1) + form.group(2));
            if (!life.isZero() && life.compareTo(MOST) <= 0) {
                return life;
            }
        }
        throw new TypeConversionException("expected a whole number with s, m, h or d, from 1s to " + MOST.toDays()
                + "d, but got '" + Text.printable(text) + "'");
    }
}
