package weft.sim;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import weft.sim.hooks.Hooks;

/** Is behind {@link SimulationTest}. */
final class SimulationExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimulationTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Hooks.install(); // Before the test's fields are made: a method reference to a clock would keep the real one.
        int declared = AnnotationSupport.findAnnotation(context.getTestMethod(), SimulationTest.class)
                .orElseThrow()
                .seeds();
        long count = number(context, "weft.seeds").orElse((long) declared);
        if (count < 1) {
            throw new ExtensionConfigurationException("A simulation test needs at least 1 seed, not " + count);
        }
        return number(context, "weft.seed")
                .map(LongStream::of)
                .orElse(LongStream.rangeClosed(1, count))
                .mapToObj(seed -> new OneSeed(seed, context.getRequiredTestClass()));
    }

    private static Optional<Long> number(ExtensionContext context, String property) {
        return context.getConfigurationParameter(property).map(text -> {
            try {
                return Long.valueOf(text.strip());
            } catch (NumberFormatException _) {
                throw new ExtensionConfigurationException(property + " must be a whole number, not '" + text + "'");
            }
        });
    }

    private static final class OneSeed
            implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
        private final Simulation simulation;

        OneSeed(long seed, Class<?> testClass) {
            this.simulation = new Simulation(seed, testClass);
        }

        @Override
        public String getDisplayName(int index) {
            return "seed " + simulation.seed();
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Simulation.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return simulation;
        }

        /** A test has no result to name its escapes in, so they are logged. */
        @Override
        public void interceptTestTemplateMethod(
                Invocation<@Nullable Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            String name = context.getRequiredTestClass().getName().replaceFirst(".*\\.", "") + "#"
                    + method.getExecutable().getName();
            SimulationResult result = simulation
                    .perform(_ -> TaskletExtension.proceed(test))
                    .confirmedBy(
                            () -> new Rerun(context, method)
                                    .in(new Simulation(simulation.seed(), context.getRequiredTestClass())),
                            "mvn test -Dtest='" + name + "' -Dweft.seed=" + simulation.seed());
            if (!result.isReproducible()) {
                System.getLogger("weft.sim").log(System.Logger.Level.WARNING, name + ": " + result);
            }
        }
    }
}
