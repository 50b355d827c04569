package dev.sporf.internal.protocol.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.measurement.Logs;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogRangeTest {
    @Test
    void isWithinALogThatHasAllItsEntries() throws IOException {
        ServedLog log = new ServedLog();
        log.append(Logs.entry("a").bytes());

        assertThat(LogRange.parse("0", "1").isWithin(log)).isTrue();
        assertThat(LogRange.parse("0", "2").isWithin(log)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({",1", "0,", "'',1", "-1,1", "+0,1", "2,1", "0,1e3", "0,4294967297", "0,99999999999999999999"})
    void refusesWhatIsNoRange(String from, String to) {
        assertThatThrownBy(() -> LogRange.parse(from, to)).isInstanceOf(MalformedException.class);
    }
}
