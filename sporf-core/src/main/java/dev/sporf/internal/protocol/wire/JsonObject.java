package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object to be written, with its fields in the order that they were put. */
public final class JsonObject {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    /**
     * Adds a field. The value is null, a string, a whole number, a boolean, a {@link Hash}, {@link RunId} or {@link
     * Bytes} (each in its wire form), another object, or a collection or map of these.
     */
    public JsonObject put(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** Adds a field unless its value is null. */
    public JsonObject putIfPresent(String name, @Nullable Object value) {
        return value == null ? this : put(name, value);
    }

    @Override
    public String toString() {
        return new String(Json.write(this), UTF_8);
    }

    void writeTo(JsonGenerator out) throws IOException {
        writeFields(fields, out);
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Hash hash) {
            // A seal is hundreds of these, and they need no escaping.
            byte[] digits = hash.hexDigits();
            out.writeRawUTF8String(digits, 0, digits.length);
        } else if (value instanceof JsonObject object) {
            object.writeTo(out);
        } else if (value instanceof Map<?, ?> map) {
            writeFields(map, out);
        } else if (value instanceof Collection<?> items) {
            writeItems(items, out);
        } else if (value instanceof Long || value instanceof Integer) {
            out.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof String || value instanceof RunId || value instanceof Bytes) {

            out.writeString(value.toString());
        } else {
            throw new IllegalArgumentException("No JSON form for " + value.getClass());
        }
    }

    private static void writeFields(Map<?, ?> fields, JsonGenerator out) throws IOException {
        out.writeStartObject();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            out.writeFieldName(String.valueOf(field.getKey()));
            write(field.getValue(), out);
        }
        out.writeEndObject();
    }

    private static void writeItems(Collection<?> items, JsonGenerator out) throws IOException {
        out.writeStartArray();
        for (Object item : items) {
            write(item, out);
        }
        out.writeEndArray();
    }
}
