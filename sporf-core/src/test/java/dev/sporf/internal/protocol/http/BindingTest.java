package dev.sporf.internal.protocol.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.testing.TestData;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BindingTest {
    private static final String SALT = "0123456789abcdef";
    private static final JsonValue VECTORS =
            TestData.json(TestData.root().resolve("sporf-verifier/src/test/vectors/bindings.json"));

    @Test
    void theDigestsAreTheVectors() {
        assertThat(VECTORS.get("digests").items()).isNotEmpty().allSatisfy(vector -> {
            JsonValue fields = vector.get("fields");
            Binding binding = Binding.of(
                    fields.fields().keySet(),
                    name -> fields.get(name).list(JsonValue::text),
                    vector.get("salt").text());
            assertThat(binding.serialize()).isEqualTo(vector.get("binding").text());
        });
    }

    @Test
    void whatIsMalformedIsRefused() {
        assertThat(VECTORS.get("malformed").list(JsonValue::text))
                .isNotEmpty()
                .allSatisfy(
                        value -> assertThatThrownBy(() -> Binding.parse(value)).isInstanceOf(MalformedException.class));
    }

    @Test
    void theKindsAreTheVectors() {
        assertThat(kind("credential")).allMatch(FieldKinds::isCredential).allMatch(n -> FieldKinds.isWatched(n, "GET"));
        assertThat(kind("watched"))
                .allMatch(n -> FieldKinds.isWatched(n, "PUT"))
                .noneMatch(FieldKinds::isCredential);
        assertThat(kind("exempt")).allMatch(FieldKinds::isExempt).noneMatch(n -> FieldKinds.isWatched(n, "PUT"));
        assertThat(kind("exemptOnReads"))
                .allMatch(n -> FieldKinds.isExempt(n, "GET") && FieldKinds.isExempt(n, "HEAD"))
                .noneMatch(n -> FieldKinds.isExempt(n, "PUT") || FieldKinds.isWatched(n, "GET"));
        assertThat(kind("customary")).noneMatch(n -> FieldKinds.mayBeCredential(n) || FieldKinds.isExempt(n));
        assertThat(kind("other"))
                .allMatch(FieldKinds::mayBeCredential)
                .noneMatch(n -> FieldKinds.isWatched(n, "PUT") || FieldKinds.isExempt(n));
    }

    @Test
    void thereIsALimitOnTheFields() {
        List<String> names = IntStream.rangeClosed(0, Binding.MAX_FIELDS)
                .mapToObj(i -> "x" + i)
                .toList();
        String most = Binding.of(names.subList(1, names.size()), List::of, SALT).serialize();
        assertThat(Binding.parse(most).names()).hasSize(Binding.MAX_FIELDS);
        String more = most.replace(")", " \"y\";d=:AAAAAAAAAAAAAAAAAAAAAA==:)");
        assertThatThrownBy(() -> Binding.parse(more)).isInstanceOf(MalformedException.class);
    }

    @Property(seed = "1")
    void onlyTheSameValuesUnderTheSameSaltMatch(
            @ForAll @Size(max = 8)
                    Map<@CharRange(from = 'a', to = 'z') String, @CharRange(from = '!', to = 255) String> fields) {
        Function<String, Collection<String>> lines = name -> List.of(fields.get(name));
        Binding read = Binding.parse(Binding.of(fields.keySet(), lines, SALT).serialize());

        assertThat(read.mismatches(lines, SALT)).isEmpty();
        assertThat(read.mismatches(lines, SALT + "0")).hasSameElementsAs(fields.keySet());
        assertThat(read.mismatches(name -> List.of(fields.get(name), "x"), SALT))
                .hasSameElementsAs(fields.keySet());
    }

    @Property(seed = "1")
    void aChangedFieldIsMalformedOrReadsBackTheSame(@ForAll int where, @ForAll byte with) {
        char[] text =
                Binding.of(List.of("a", "if-match"), List::of, SALT).serialize().toCharArray();
        text[Math.floorMod(where, text.length)] = (char) (with & 0xff);
        try {
            String read = Binding.parse(new String(text)).serialize();
            assertThat(Binding.parse(read).serialize()).isEqualTo(read);
        } catch (MalformedException e) {
            assertThat(e.getMessage()).doesNotContainPattern("\\p{Cntrl}");
        }
    }

    private static List<String> kind(String name) {
        List<String> names = VECTORS.get("kinds").get(name).list(JsonValue::text);
        assertThat(names).isNotEmpty();
        return names;
    }
}
