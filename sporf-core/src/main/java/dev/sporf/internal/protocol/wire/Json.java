package dev.sporf.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON on Jackson's streaming API, untouched by an application's own mapper settings. */
public final class Json {
    public static final int MAX_DEPTH = 32;

    /** Bounds the memory that a document of tiny values can claim. */
    public static final int MAX_VALUES = 2_000_000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final JsonParser parser;
    private int values;

    private Json(JsonParser parser) {
        this.parser = parser;
    }

    /** Parses one UTF-8 document. The caller bounds its size. */
    public static JsonValue parse(byte[] utf8) {
        try {
            return parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString());
        } catch (CharacterCodingException e) {
            throw new MalformedException("not JSON: the text is not UTF-8", e);
        }
    }

    public static JsonValue parse(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            parser.nextToken();
            JsonValue document = new Json(parser).read(JsonValue.Place.TOP, 0);
            if (parser.nextToken() != null) {
                throw new MalformedException("not JSON" + at(parser.currentTokenLocation()) + ": text after the end");
            }
            return document;
        } catch (JsonProcessingException e) {
            String reason = Text.printable(inUsersWords(String.valueOf(e.getOriginalMessage())));
            throw new MalformedException("not JSON" + at(e.getLocation()) + ": " + reason, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a document on one line. */
    public static byte[] write(JsonObject document) {
        return write(document, null);
    }

    /** Writes a document for people to read and edit. */
    public static byte[] writeIndented(JsonObject document) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        return write(document, new DefaultPrettyPrinter(separators).withObjectIndenter(indenter));
    }

    private static byte[] write(JsonObject document, @Nullable DefaultPrettyPrinter printer) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            document.writeTo(generator.setPrettyPrinter(printer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private JsonValue read(JsonValue.Place place, int depth) throws IOException {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new MalformedException("the JSON is nested too deeply or has too many values");
        }
        JsonToken token = parser.currentToken();
        if (token == null) {
            throw new MalformedException("not JSON: the text is empty");
        }
        int line = parser.currentTokenLocation().getLineNr();
        Object content = switch (token) {
            case START_OBJECT -> readFields(place, depth);
            case START_ARRAY -> readItems(place, depth);
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new JsonValue.Numeral(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
        return new JsonValue(content, place, line);
    }

    private JsonValue.Fields readFields(JsonValue.Place place, int depth) throws IOException {
        Map<String, JsonValue> fields = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            fields.put(name, read(new JsonValue.Place(place, name), depth + 1));
        }
        return new JsonValue.Fields(Collections.unmodifiableMap(fields));
    }

    private JsonValue.Items readItems(JsonValue.Place place, int depth) throws IOException {
        List<JsonValue> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(read(new JsonValue.Place(place, items.size()), depth + 1));
        }
        return new JsonValue.Items(Collections.unmodifiableList(items));
    }

    // Jackson's advice on its own settings is of no use to someone who is editing a file.
    private static String inUsersWords(String message) {
        if (message.startsWith("Unexpected character ('}'") || message.startsWith("Unexpected character (']'")) {
            return "a bracket comes too early; is there a comma after the last item?";
        }
        if (message.contains("ALLOW_COMMENTS")) {
            return "JSON has no comments";
        }
        return message.replaceFirst("(: enable `| \\(start marker).*", "");
    }

    private static String at(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr();
    }
}
