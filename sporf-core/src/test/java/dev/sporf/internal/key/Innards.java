package dev.sporf.internal.key;

import java.lang.reflect.Field;

/** Reads private fields, so that tests can find a secret although the library has no call that exports one. */
final class Innards {
    private Innards() {}

    static Object of(Object start, String... path) throws ReflectiveOperationException {
        Object at = start;
        for (String name : path) {
            Field field = at.getClass().getDeclaredField(name);
            field.setAccessible(true);
            at = field.get(at);
        }
        return at;
    }
}
