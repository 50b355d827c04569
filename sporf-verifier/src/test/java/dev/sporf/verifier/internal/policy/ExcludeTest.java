package dev.sporf.verifier.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExcludeTest {
    @ParameterizedTest
    @CsvSource({
        "/opt/*.log, /opt/a.log, true",
        "/opt/*.log, /opt/.log, true",
        "/opt/*.log, /opt/a/b.log, false",
        "/opt/*.log, /opt/a.log.sh, false",
        "/opt/*.log, /x/opt/a.log, false",
        "/opt/*.log, /opt/aXlog, false",
        "/var/log/**, /var/log/a/b, true",
        "/var/log/**, /var/log, false",
        "/var/log/**, /var/log/../../bin/sh, false",
        "/var/log/**, /var/log/.., false",
        "/var/log/**, /var/log/..a, true",
        "**, ../a, false",
        "/a?[b], /a?[b], true",
        "/a?[b], /axb, false"
    })
    void matchesWholeNames(String pattern, String name, boolean expected) {
        assertThat(new Exclude(pattern).matches(name)).isEqualTo(expected);
    }

    @Test
    void aHostileNameCannotMakeItBacktrack() {
        assertThat(new Exclude("**a".repeat(30) + "b").matches("a".repeat(50_000)))
                .isFalse();
    }

    @Property(seed = "7", tries = 3000)
    void agreesWithARegularExpression(
            @ForAll @Chars({'a', '/', '*'}) @StringLength(max = 6) String pattern,
            @ForAll @Chars({'a', '/', '*', '\n'}) @StringLength(max = 6) String name) {
        String regex = pattern.replace("**", "D").replace("*", "[^/]*").replace("D", "(?s:.*)");
        assertThat(new Exclude(pattern).matches(name)).isEqualTo(name.matches(regex));
    }
}
