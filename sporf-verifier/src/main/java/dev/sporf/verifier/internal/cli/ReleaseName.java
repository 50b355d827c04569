package dev.sporf.verifier.internal.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The name of a new release or group. An unset variable in a script must not become one. */
final class ReleaseName implements ITypeConverter<String> {
    @Override
    public String convert(String name) {
        if (name.isBlank()) {
            throw new TypeConversionException("it needs a name, such as 1.5");
        }
        return name;
    }
}
