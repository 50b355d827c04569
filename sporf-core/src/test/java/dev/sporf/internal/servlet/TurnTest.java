package dev.sporf.internal.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TurnTest {
    private final Turn turn = new Turn();

    @Test
    void tasksWaitForTheEndOfADispatchAndRunOnce() {
        List<String> ran = new ArrayList<>();
        turn.enterDispatch(false);
        turn.suspend();
        turn.afterDispatch(() -> {
            throw new IllegalStateException("The request has ended");
        });
        turn.afterDispatch(() -> ran.add("waited"));
        assertThat(ran).isEmpty();

        turn.leaveDispatch();
        turn.afterDispatch(() -> ran.add("at once"));
        turn.enterDispatch(false);
        turn.leaveDispatch();

        assertThat(ran).containsExactly("waited", "at once");
    }

    @Test
    void onlyTheDispatchThatStartedACycleIsSuspending() {
        turn.suspend();
        assertThat(turn.isDispatching()).isFalse();

        turn.enterDispatch(false);
        turn.suspend();
        assertThat(turn.isSuspending()).isTrue();

        turn.leaveDispatch();
        turn.enterDispatch(true);
        assertThat(turn.isSuspending()).isFalse();
        assertThat(turn.isOnErrorPage()).isTrue();
    }

    @Test
    void afterATimeOutTheResponseFollowsTheContainerUntilANewCycle() {
        elsewhere(() -> turn.enterDispatch(false));
        assertThat(turn.excludesCaller()).isFalse();

        elsewhere(turn::seize);
        assertThat(turn.excludesCaller()).isTrue();

        turn.enterDispatch(true);
        assertThat(turn.excludesCaller()).isFalse();

        elsewhere(() -> turn.enterDispatch(false));
        assertThat(turn.excludesCaller()).isTrue();

        elsewhere(turn::suspend);
        assertThat(turn.excludesCaller()).isFalse();
    }

    @Test
    void theEndShutsOtherThreadsOut() {
        elsewhere(turn::end);

        assertThat(turn.hasEnded()).isTrue();
        assertThat(turn.excludesCaller()).isTrue();
    }

    private static void elsewhere(Runnable step) {
        CompletableFuture.runAsync(step, task -> new Thread(task).start()).join();
    }
}
