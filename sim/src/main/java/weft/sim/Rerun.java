package weft.sim;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLocks;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;
import weft.sim.plans.SetUpCode;
import weft.sim.trace.Steps;

/**
 * Runs a test method apart from JUnit's own invocation of it. It gets new instances of the test's classes, with their
 * {@code @BeforeEach} and {@code @AfterEach}. What extensions have provided to that invocation is passed on as it is.
 */
final class Rerun {
    /** What a parameter of a constructor or a {@code @BeforeEach} gets during a rerun. */
    static final ScopedValue<Simulation> SIMULATION = ScopedValue.newInstance();

    private static final List<Class<? extends Annotation>> SHARING = List.of(
            RegisterExtension.class,
            TempDir.class,
            ResourceLock.class,
            ResourceLocks.class,
            Isolated.class,
            Timeout.class);

    private final ExtensionContext context;
    private final List<@Nullable Object> provided;

    /** @param provided the method's arguments. May be empty if it takes only the simulation */
    Rerun(ExtensionContext context, List<@Nullable Object> provided) {
        this.context = context;
        this.provided = provided;
    }

    /** Whether nothing shows that two runs of the test would share anything, or that JUnit must time each. */
    static boolean canRunSideBySide(ExtensionContext context) {
        Method test = context.getRequiredTestMethod();
        List<AnnotatedElement> parts = new ArrayList<>(List.of(test));
        for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
            parts.add(instance.getClass());
            parts.addAll(ReflectionSupport.findFields(instance.getClass(), _ -> true, HierarchyTraversalMode.TOP_DOWN));
        }
        return isPerMethod(context)
                && Stream.of(test.getParameterTypes()).allMatch(Simulation.class::equals)
                && parts.stream().noneMatch(Rerun::shares)
                && context.getRequiredTestInstances().getAllInstances().stream().noneMatch(Rerun::setsUpStaticState);
    }

    /** Whether the test has a static field by which its runs could disturb each other. */
    static boolean hasStaticState(ExtensionContext context) {
        return context.getRequiredTestInstances().getAllInstances().stream()
                .flatMap(instance -> ReflectionSupport.streamFields(
                        instance.getClass(), ModifierSupport::isStatic, HierarchyTraversalMode.TOP_DOWN))
                .anyMatch(field -> !ModifierSupport.isFinal(field)
                        || !(field.getType().isPrimitive() || field.getType() == String.class));
    }

    Run with(Steps steps) {
        Simulation simulation = new Simulation(steps, context.getRequiredTestClass());
        try {
            return ScopedValue.where(SIMULATION, simulation).call(() -> in(simulation, steps));
        } catch (Exception | AssertionError inSetUp) {
            return Run.unstarted(steps, inSetUp);
        }
    }

    private static boolean setsUpStaticState(Object instance) {
        return Stream.of(BeforeEach.class, AfterEach.class)
                .flatMap(step ->
                        AnnotationSupport.findAnnotatedMethods(
                                instance.getClass(), step, HierarchyTraversalMode.TOP_DOWN)
                                .stream())
                .anyMatch(SetUpCode::usesStaticState);
    }

    private static boolean shares(AnnotatedElement part) {
        return SHARING.stream().anyMatch(annotation -> AnnotationSupport.isAnnotated(part, annotation))
                || AnnotationSupport.findAnnotation(part, Execution.class)
                        .filter(execution -> execution.value() == ExecutionMode.SAME_THREAD)
                        .isPresent()
                || AnnotationSupport.findRepeatableAnnotations(part, ExtendWith.class).stream()
                        .flatMap(with -> Stream.of(with.value()))
                        .anyMatch(extension -> extension != SimulationExtension.class);
    }

    private Run in(Simulation simulation, Steps steps) throws Exception {
        Method test = context.getRequiredTestMethod();
        Object[] arguments = IntStream.range(0, test.getParameterCount())
                .mapToObj(i -> test.getParameterTypes()[i] == Simulation.class ? simulation : provided.get(i))
                .toArray();
        List<Object> instances = new ArrayList<>();
        for (Object original : context.getRequiredTestInstances().getAllInstances()) {
            instances.add(renew(original, instances.isEmpty() ? null : instances.getLast()));
        }
        Run run;
        try {
            instances.forEach(instance -> call(BeforeEach.class, instance, HierarchyTraversalMode.TOP_DOWN));
            run = simulation.perform(
                    instances.getLast(), _ -> ReflectionSupport.invokeMethod(test, instances.getLast(), arguments));
        } catch (Exception | AssertionError inSetUp) {
            run = Run.unstarted(steps, inSetUp);
        }
        for (Object instance : instances.reversed()) {
            try {
                call(AfterEach.class, instance, HierarchyTraversalMode.BOTTOM_UP);
                closeFieldsOf(instance);
            } catch (Exception | AssertionError inTearDown) {
                run = run.failure() == null ? run.failedWith(inTearDown) : run;
            }
        }
        return run;
    }

    private Object renew(Object original, @Nullable Object outer) throws IllegalAccessException {
        if (!isPerMethod(context)) {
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
            Object value =
                    closing != null && isPerMethod(context) && field.trySetAccessible() ? field.get(instance) : null;
            if (closing != null && value != null) {
                ReflectionSupport.invokeMethod(field.getType().getMethod(closing.value()), value);
            }
        }
    }

    private static boolean isPerMethod(ExtensionContext context) {
        return context.getTestInstanceLifecycle().orElseThrow() == TestInstance.Lifecycle.PER_METHOD;
    }

    private static List<Field> instanceFields(Object instance) {
        return ReflectionSupport.findFields(
                instance.getClass(),
                field -> !Modifier.isStatic(field.getModifiers()),
                HierarchyTraversalMode.TOP_DOWN);
    }
}
