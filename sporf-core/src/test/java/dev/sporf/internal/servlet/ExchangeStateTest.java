package dev.sporf.internal.servlet;

import static dev.sporf.internal.servlet.ExchangeState.Event.DECIDE;
import static dev.sporf.internal.servlet.ExchangeState.Event.END;
import static dev.sporf.internal.servlet.ExchangeState.Event.FLUSH;
import static dev.sporf.internal.servlet.ExchangeState.Event.HOLD;
import static dev.sporf.internal.servlet.ExchangeState.Event.LEAVE;
import static dev.sporf.internal.servlet.ExchangeState.Event.RESET;
import static dev.sporf.internal.servlet.ExchangeState.Event.TAKE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.servlet.ExchangeState.Event;
import dev.sporf.internal.servlet.ExchangeState.Phase;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExchangeStateTest {
    @ParameterizedTest
    @CsvSource({
        "UNDECIDED, DECIDE:PASSING",
        "PASSING,   HOLD:HOLDING",
        "HOLDING,   FLUSH:FLUSHED END:WHOLE PASS:PASSING LEAVE:LEFT STREAM:STREAMING TAKE:TAKEN",
        "FLUSHED,   HOLD:HOLDING RESET:HOLDING END:WHOLE PASS:PASSING LEAVE:LEFT STREAM:STREAMING TAKE:TAKEN",
        "WHOLE,     HOLD:HOLDING PASS:PASSING LEAVE:LEFT STREAM:STREAMING TAKE:CLOSED",
        "LEFT,      HOLD:HOLDING",
        "STREAMING, ''",
        "TAKEN,     END:CLOSED",
        "CLOSED,    ''"
    })
    void hasTheseTransitionsAndNoOthers(Phase from, String expected) {
        assertThat(Arrays.stream(Event.values())
                        .filter(event -> from.after(event) != from)
                        .map(event -> event + ":" + from.after(event))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void isDecidedOnceAndTakenOnce() {
        ExchangeState state = new ExchangeState();

        assertThat(state.on(DECIDE)).isEqualTo(Phase.UNDECIDED);
        assertThat(state.on(DECIDE)).isEqualTo(Phase.PASSING);
        state.on(HOLD);
        assertThat(state.on(TAKE).isHeld()).isTrue();
        assertThat(state.on(TAKE).isHeld()).isFalse();
    }

    @Test
    void aTimeOutCutsAFlushedBodyShortWhateverIsAppended() {
        ExchangeState state = timedOutAfter(FLUSH);
        state.wrote();

        assertThat(state.isCutShort()).isTrue();
    }

    @Test
    void aResetOrAnErrorPageStartsOver() {
        ExchangeState reset = timedOutAfter(FLUSH);
        reset.on(RESET);
        reset.wroteTooLate();
        ExchangeState errorPage = timedOutAfter(FLUSH);
        errorPage.on(LEAVE);
        errorPage.on(HOLD);

        assertThat(reset.isCutShort()).isFalse();
        assertThat(errorPage.isCutShort()).isFalse();
    }

    @Test
    void aTimeOutLeavesAWholeBodyWhole() {
        ExchangeState state = timedOutAfter(FLUSH, END);
        state.wroteTooLate();

        assertThat(state.isCutShort()).isFalse();
    }

    @Test
    void aLateWriteCutsAnUnflushedBodyShortUntilTheTimeOutIsAnswered() {
        ExchangeState state = timedOutAfter();
        assertThat(state.isCutShort()).isFalse();

        state.wroteTooLate();
        assertThat(state.isCutShort()).isTrue();

        state.wrote();
        state.wroteTooLate();
        assertThat(state.isCutShort()).isFalse();
    }

    private static ExchangeState timedOutAfter(Event... events) {
        ExchangeState state = new ExchangeState();
        state.on(DECIDE);
        state.on(HOLD);
        state.wrote();
        Arrays.stream(events).forEach(state::on);
        state.timedOut();
        return state;
    }
}
