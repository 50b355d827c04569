package dev.sporf.verifier.faults;

import dev.sporf.Sporf;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.assertj.core.util.introspection.FieldSupport;

/** Makes a running server's key workers die of an error. No setting can, so it swaps their step by reflection. */
final class WorkerFault {
    private final Object workers;
    private final Field step;
    private final Object sound;

    WorkerFault(Sporf sporf) throws ReflectiveOperationException {
        workers = FieldSupport.extraction()
                .fieldValue("backend.node.epochs.current.keys.scheme.workers", Object.class, sporf);
        step = workers.getClass().getDeclaredField("step");
        step.setAccessible(true);
        sound = step.get(workers);
        InvocationHandler failing = (proxy, method, arguments) -> {
            throw new OutOfMemoryError("for the test");
        };
        Class<?> type = step.getType();
        step.set(workers, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, failing));
    }

    void mend() throws ReflectiveOperationException {
        step.set(workers, sound);
    }
}
