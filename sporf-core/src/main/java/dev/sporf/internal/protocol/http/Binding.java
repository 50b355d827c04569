package dev.sporf.internal.protocol.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The salted digests of some fields of a message, which a signature covers in their place (protocol, section 9). */
public final class Binding {
    public static final String FIELD = "Sporf-Bind";
    public static final String SALT = "Sporf-Bind-Salt";

    /** The server's answer: the fields that did not arrive as the request's binding says. */
    public static final String UNBOUND = "Sporf-Unbound";

    public static final int MAX_FIELDS = 128;

    private static final String LABEL = "sporf-bind-1";
    private static final String MEMBER = "fields";
    private static final String DIGEST = "d";

    /** A forger has to match a given digest under a fresh salt. A collision is of no use, so half a hash is enough. */
    private static final int DIGEST_LENGTH = 16;

    private final Map<String, Bytes> digests;

    private Binding(Map<String, Bytes> digests) {
        if (digests.size() > MAX_FIELDS) {
            throw new MalformedException("at most " + MAX_FIELDS + " fields can be bound, not " + digests.size());
        }
        this.digests = Collections.unmodifiableMap(digests);
    }

    /** Binds the fields of these lower-case names. Their lines have one character for each byte on the wire. */
    public static Binding of(Collection<String> names, Function<String, Collection<String>> lines, String salt) {
        Map<String, Bytes> digests = new LinkedHashMap<>();
        names.forEach(name -> digests.put(name, digest(name, lines.apply(name), salt)));
        return new Binding(digests);
    }

    public static Binding parse(String value) {
        Map<String, Bytes> digests = new LinkedHashMap<>();
        for (Member.Item item : items(value)) {
            if (!(item.parameters().get(DIGEST) instanceof BareItem.BytesValue digest)
                    || digest.value().length() != DIGEST_LENGTH) {
                throw new MalformedException("expected a digest of " + DIGEST_LENGTH + " bytes for each field");
            }
            if (digests.put(name(item), digest.value()) != null) {
                throw new MalformedException("expected each field only once");
            }
        }
        return new Binding(digests);
    }

    /** Reads a value of {@link #UNBOUND}. */
    public static List<String> parseNames(String value) {
        return items(value).stream().map(Binding::name).toList();
    }

    public static String serializeNames(Collection<String> names) {
        return names.isEmpty() ? MEMBER + "=()" : serialize(names, name -> "");
    }

    public Set<String> names() {
        return digests.keySet();
    }

    /** The bound fields whose lines are not the ones that were bound. */
    public List<String> mismatches(Function<String, Collection<String>> lines, String salt) {
        return names().stream()
                .filter(name -> !digest(name, lines.apply(name), salt).equals(digests.get(name)))
                .toList();
    }

    public String serialize() {
        return serialize(
                names(),
                name -> ";" + DIGEST + "=" + new BareItem.BytesValue(requireNonNull(digests.get(name))).serialize());
    }

    private static String serialize(Collection<String> names, UnaryOperator<String> parameters) {
        StringJoiner items = new StringJoiner(" ", MEMBER + "=(", ")");
        for (String name : names) {
            items.add(new BareItem.StringValue(name).serialize() + parameters.apply(name));
        }
        return items.toString();
    }

    private static Bytes digest(String name, Collection<String> lines, String salt) {
        // HTTP/2 may split a cookie at its semicolons.
        StringJoiner value = new StringJoiner(name.equals("cookie") ? "; " : ", ");
        lines.forEach(line -> value.add(line.trim()));
        Encoder input = new Encoder()
                .str(LABEL)
                .str(salt)
                .str(name)
                .str(value.toString().getBytes(ISO_8859_1));
        return Bytes.of(Arrays.copyOf(Sha256.of(input.toArray()).bytes(), DIGEST_LENGTH));
    }

    private static List<Member.Item> items(String value) {
        if (StructuredFields.parseDictionary(value).get(MEMBER) instanceof Member.InnerList list) {
            return list.items();
        }
        throw new MalformedException("expected a list of \"" + MEMBER + "\"");
    }

    private static String name(Member.Item item) {
        if (item.value() instanceof BareItem.StringValue name
                && name.value().equals(name.value().toLowerCase(Locale.ROOT))) {
            return name.value();
        }
        throw new MalformedException("expected a field's name, in quotes and in lower case");
    }
}
