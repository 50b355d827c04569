package dev.sporf.internal.protocol.wire;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed JSON value that knows its place, so that a wrong type is reported by path and line. */
public final class JsonValue {
    record Fields(Map<String, JsonValue> byName) {}

    record Items(List<JsonValue> inOrder) {}

    record Numeral(String text) {}

    /** A field's name or an item's index, under its parent. */
    record Place(@Nullable Place parent, Object step) {
        static final Place TOP = new Place(null, "");

        String path() {
            String above = parent == null ? "" : parent.path();
            if (step instanceof Integer index) {
                return above + "[" + index + "]";
            }
            return above.isEmpty() ? step.toString() : above + "." + step;
        }
    }

    private final @Nullable Object content;
    private final Place place;
    private final int line;

    JsonValue(@Nullable Object content, Place place, int line) {
        this.content = content;
        this.place = place;
        this.line = line;
    }

    public JsonValue get(String name) {
        return find(name).orElseThrow(() -> malformed("\"" + name + "\" is missing"));
    }

    /** A field that may be left out. JSON's {@code null} is a wrong type, not an absence. */
    public Optional<JsonValue> find(String name) {
        return Optional.ofNullable(fields().get(name));
    }

    public Map<String, JsonValue> fields() {
        return as(Fields.class, "an object").byName();
    }

    public List<JsonValue> items() {
        return as(Items.class, "an array").inOrder();
    }

    public <T> List<T> list(Function<JsonValue, T> reader) {
        return items().stream().map(reader).toList();
    }

    public boolean isNull() {
        return content == null;
    }

    public String text() {
        return as(String.class, "a string");
    }

    /** Reads a string with a parser, whose complaint gains this value's place. */
    public <T> T text(Function<String, T> parser) {
        return parse(text(), parser);
    }

    public boolean bool() {
        return as(Boolean.class, "true or false");
    }

    /** A whole number from 0 to 2^53, written in digits alone. */
    public long number() {
        return parse(as(Numeral.class, "a number").text(), Text::parseNumber);
    }

    public Hash hash() {
        return text(Hash::parse);
    }

    public Bytes base64() {
        return Bytes.of(text(Text::parseBase64));
    }

    /** Parses text that belongs to this value, such as its field's name. */
    public <T> T parse(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (MalformedException e) {
            throw malformed(String.valueOf(e.getMessage()));
        }
    }

    /** An exception to throw about this value. */
    public MalformedException malformed(String problem) {
        String path = place.path().isEmpty() ? "the document" : Text.printable(place.path());
        return new MalformedException(path + " (line " + line + "): " + problem);
    }

    private <T> T as(Class<T> type, String expected) {
        if (content == null || !type.isInstance(content)) {
            throw malformed("expected " + expected);
        }
        return type.cast(content);
    }
}
