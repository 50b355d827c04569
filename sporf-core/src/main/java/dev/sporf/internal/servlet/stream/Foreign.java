package dev.sporf.internal.servlet.stream;

import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** Calls a library that Sporf does not depend on, through a public type of the target's. */
final class Foreign {
    private Foreign() {}

    static boolean is(Object target, String type) {
        try {
            return load(target, type).isInstance(target);
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    static @Nullable Object call(Object target, String type, String method) {
        return invoke(target, type, method, new Class<?>[0]);
    }

    static @Nullable Object call(Object target, String type, String method, Class<?> parameter, Object argument) {
        return invoke(target, type, method, new Class<?>[] {parameter}, argument);
    }

    private static @Nullable Object invoke(
            Object target, String type, String method, Class<?>[] parameters, Object... arguments) {
        try {
            return load(target, type).getMethod(method, parameters).invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(type + "." + method + " failed: " + e.getCause(), e);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw new IllegalStateException("Cannot call " + type + "." + method, e);
        }
    }

    private static Class<?> load(Object target, String type) throws ClassNotFoundException {
        return Class.forName(type, false, target.getClass().getClassLoader());
    }
}
