package weft.sim;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs a test method once more, which JUnit itself cannot. It gets new instances of the test's classes, with their
 * {@code @BeforeEach} and {@code @AfterEach}. What extensions have put into the first instances is passed on as it is.
 */
final class Rerun {
    private final ExtensionContext context;
    private final ReflectiveInvocationContext<Method> test;

    Rerun(ExtensionContext context, ReflectiveInvocationContext<Method> test) {
        this.context = context;
        this.test = test;
    }

    Run in(Simulation simulation) {
        Object[] arguments = test.getArguments().stream()
                .map(argument -> argument instanceof Simulation ? simulation : argument)
                .toArray();
        List<Object> instances = new ArrayList<>();
        try {
            for (Object original : context.getRequiredTestInstances().getAllInstances()) {
                instances.add(renew(original, instances.isEmpty() ? null : instances.getLast()));
            }
            instances.forEach(instance -> call(BeforeEach.class, instance, HierarchyTraversalMode.TOP_DOWN));
            try {
                return simulation.perform(
                        _ -> ReflectionSupport.invokeMethod(test.getExecutable(), instances.getLast(), arguments));
            } finally {
                for (Object instance : instances.reversed()) {
                    call(AfterEach.class, instance, HierarchyTraversalMode.BOTTOM_UP);
                    closeFieldsOf(instance);
                }
            }
        } catch (Exception | AssertionError inSetUp) {
            return new Run(new SimulationResult(simulation.seed(), Duration.ZERO, List.of(), 0, List.of()), inSetUp);
        }
    }

    private Object renew(Object original, @Nullable Object outer) throws IllegalAccessException {
        if (!isPerMethod()) {
            return original;
        }
        Object fresh = context.getExecutableInvoker().invoke(original.getClass().getDeclaredConstructors()[0], outer);
        for (Field field : instanceFields(original)) {
            if (field.getAnnotations().length > 0 && field.trySetAccessible() && field.get(fresh) == null) {
                field.set(fresh, field.get(original));
            }
        }
        return fresh;
    }

    private void call(Class<? extends Annotation> step, Object instance, HierarchyTraversalMode order) {
        AnnotationSupport.findAnnotatedMethods(instance.getClass(), step, order)
                .forEach(method -> context.getExecutableInvoker().invoke(method, instance));
    }

    private void closeFieldsOf(Object instance) throws Exception {
        for (Field field : instanceFields(instance)) {
            AutoClose closing = field.getAnnotation(AutoClose.class);
            Object value = closing != null && isPerMethod() && field.trySetAccessible() ? field.get(instance) : null;
            if (closing != null && value != null) {
                ReflectionSupport.invokeMethod(field.getType().getMethod(closing.value()), value);
            }
        }
    }

    private boolean isPerMethod() {
        return context.getTestInstanceLifecycle().orElseThrow() == TestInstance.Lifecycle.PER_METHOD;
    }

    private static List<Field> instanceFields(Object instance) {
        return ReflectionSupport.findFields(
                instance.getClass(),
                field -> !Modifier.isStatic(field.getModifiers()),
                HierarchyTraversalMode.TOP_DOWN);
    }
}
