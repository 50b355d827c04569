package dev.sporf.spring.autoconfigure;

import dev.sporf.spring.SourceTracking;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ReflectionUtils;

/**
 * Has Spring's executors take a request's sources along with each task. A {@code TaskDecorator} bean would not do: Boot
 * 3 applies one only while it is the only one, and only to its own executors.
 */
final class TrackedExecutors implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ThreadPoolTaskExecutor executor) {
            decorate(bean, executor::setTaskDecorator);
        } else if (bean instanceof SimpleAsyncTaskExecutor executor) {
            decorate(bean, executor::setTaskDecorator);
        } else if (bean instanceof ThreadPoolTaskScheduler executor) {
            decorate(bean, executor::setTaskDecorator);
        } else if (bean instanceof ConcurrentTaskExecutor executor) {
            decorate(bean, executor::setTaskDecorator);
        } else if (bean instanceof TaskExecutorAdapter executor) {
            decorate(bean, executor::setTaskDecorator);
        }
        return bean;
    }

    /** None has a getter. One whose decorator cannot be read is left alone, and the calls of its tasks are refused. */
    private static void decorate(Object executor, Consumer<TaskDecorator> setter) {
        Field field = ReflectionUtils.findField(executor.getClass(), "taskDecorator", TaskDecorator.class);
        if (field != null && field.trySetAccessible()) {
            setter.accept(around((TaskDecorator) ReflectionUtils.getField(field, executor)));
        }
    }

    private static TaskDecorator around(@Nullable TaskDecorator own) {
        return own == null ? SourceTracking::carry : task -> SourceTracking.carry(own.decorate(task));
    }
}
