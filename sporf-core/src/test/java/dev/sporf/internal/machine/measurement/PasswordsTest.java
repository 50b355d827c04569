package dev.sporf.internal.machine.measurement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.datasource.password=hunter2",
                "  spring.datasource.password : hunter2",
                "spring.datasource.password hunter2",
                "SPRING_DATASOURCE_PASSWORD=hunter2",
                "server.ssl.key-store-password=1234",
                "server.ssl.keyStorePassword=\\\n  hunter2",
                "app.users[0].pass=hunter2",
                "app.passwords[0]=hunter2",
                "oauth.client-secret=hunter2",
                "a.password={noop}hunter2",
                "a.password=!!!",
                "a.password=${DB_PASSWORD:hunter2}",
                "a.password=${A:${B:hunter2}}",
                "a.password=hunter${N}",
                "a.password=${word}\nword=hunter2",
                "a.password=hunter2\n#---\na.password=${DB_PASSWORD}",
                "dir=C:\\users\na.password=hunter2",
                "spring.data.redis.url=redis://:hunter2@localhost",
                "url=jdbc:postgresql://db/shop?user=shop&password=hunter2",
                "url=jdbc:sqlserver://db;Password=${P:hunter2};",
                "jaas.config=Login required username=\"a\" password=\"hunter2\";"
            })
    void findsOneInProperties(String text) {
        assertThat(find("a.properties", text)).get().asString().doesNotContain("hunter");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.password=",
                "a.password=  ",
                "a.password=${DB_PASSWORD}",
                "a.password=${DB_PASSWORD:}",
                "a.password=${password}",
                "a.password=${a.password}",
                "a.password=${A:${B}}",
                "a.password=${A:#{null}}",
                "a.password=${A}:${B}",
                "a.password=${sm://db-password}",
                "a.password={noop}${A}",
                "a.password={cipher}0a1b",
                "a.password={bcrypt}$2a$10$abc",
                "a.password=ENC(0a1b)",
                "a.password=@db.password@",
                "# a.password=changeme\n! b.password=changeme",
                "a.password-file=/run/secrets/db\na.password.min-length=8\na.show-password=false\na.bypass=all",
                "paths.forgot-password=/forgot",
                "logging.level.com.shop.password=DEBUG",
                "url=redis://shop:${REDIS_PASSWORD}@localhost:6379",
                "url=jdbc:h2:mem:a;PASSWORD=;USER=sa",
                "url=jdbc:postgresql://db:5432/shop?password=${P}&ssl=true",
                "url=https://shop.example:8443/@ada"
            })
    void findsNoneInProperties(String text) {
        assertThat(find("a.properties", text)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:\n  password: hunter2",
                "a.password: 1234 # a comment",
                "a:\n  x:\n    y: 1\n\n# b:\n  \"password\" : '#hunter2'",
                "a:\n- name: ada\n  password: \"hunter2\"",
                "a:\n  - password: !!str hunter2",
                "a:\n  password:\n    hunter2",
                "a:\n  password: >-\n    #hunter2",
                "word: &w hunter2\na:\n  password: *w",
                "a: {name: ada, password: hunter2}",
                "a: {\n  name: [x, y], # a comment\n  password: \"hunter2\"\n}",
                "{\"a\":{\"password\":\"hunter2\"}}",
                "b: 1\n---\na:\n  password: ${P:hunter2}"
            })
    void findsOneInYaml(String text) {
        assertThat(find("a.yml", text)).contains("a.password");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:\n  password:\n  name: ada",
                "a:\n  password: # set elsewhere\nb: c",
                "password: ''\npwd: \"\"\nsecret: ~\npass: null",
                "password: ${DB_PASSWORD} # not hunter2",
                "password: \"${DB_PASSWORD:}\"",
                "password: |\n  ${DB_PASSWORD}\nname: ada",
                "password:\n  min-length: 8",
                "# password: changeme",
                "word: &w ${P}\npassword: *w",
                "a: {password: \"${P}\", name: ada}",
                "a: { password: , name: ada }",
                "help: |\n  password: what you sign in with"
            })
    void findsNoneInYaml(String text) {
        assertThat(find("a.YAML", text)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsWindowsSavesIt(String encoding) {
        Charset charset = Charset.forName(encoding);
        for (String name : List.of("a.properties", "a.yml")) {
            assertThat(Passwords.find(name, "\uFEFFpassword: hünter2\r\n".getBytes(charset)))
                    .contains("password");
            assertThat(Passwords.find(name, "\uFEFF#password: x\r\npassword: ${P}\r\n".getBytes(charset)))
                    .isEmpty();
        }
    }

    @Test
    void noTextHidesAPasswordThatComesBeforeIt() {
        String[] pieces =
                "a|password|:|: |=| |\n|\n  |- |#|'|\"|\\|\\u|{|}|[|]|,|${|&a|*a|!|>|---|@|://|\t".split("\\|", -1);
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            String text = random.ints(random.nextInt(30), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining("", "first.pwd: hunter2\n", ""));

            assertThat(find("a.yml", text)).as(text).contains("first.pwd");
            assertThat(find("a.properties", text)).as(text).contains("first.pwd");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", " ", "- ", "[", "a:", "\"\\", "'", "${", "${a}", "#", "://", "a ", "&a ", "\\"})
    void takesALongLineWhateverItRepeats(String piece) {
        String filler = piece.repeat(50_000);
        for (String name : List.of("a.properties", "a.yml")) {
            assertThat(find(name, "a: " + filler)).isEmpty();
            assertThat(find(name, "{" + filler)).isEmpty();
            assertThat(find(name, filler)).isEmpty();
        }
    }

    private static Optional<String> find(String name, String text) {
        return Passwords.find(name, text.getBytes(UTF_8));
    }
}
