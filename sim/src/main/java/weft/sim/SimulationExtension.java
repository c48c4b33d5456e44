package weft.sim;

import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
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
import org.opentest4j.TestAbortedException;
import weft.sim.trace.Steps;

/**
 * Is behind {@link SimulationTest}. JUnit runs its invocations one at a time, so the first runs the seeds ahead on every core. Those
 * that have passed there need only be reported. From the first that has not, each runs in its own invocation.
 */
final class SimulationExtension implements TestTemplateInvocationContextProvider {
    private static final System.Logger LOG = System.getLogger("weft.sim");

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), SimulationTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Optional<Steps> chosen = context.getConfigurationParameter("weft.seed").map(SimulationExtension::token);
        if (chosen.isPresent()) {
            return Stream.of(new OneSeed(chosen.get(), new Progress(0), context));
        }
        long count = context.getConfigurationParameter("weft.seeds")
                .map(SimulationExtension::count)
                .orElse((long) AnnotationSupport.findAnnotation(context.getTestMethod(), SimulationTest.class)
                        .orElseThrow()
                        .seeds());
        if (count < 1) {
            throw new ExtensionConfigurationException("A simulation test needs at least 1 seed, not " + count);
        }
        Progress progress = new Progress(count);
        return LongStream.rangeClosed(1, count)
                .takeWhile(_ -> !progress.failed)
                .mapToObj(seed -> new OneSeed(Steps.searching(seed), progress, context));
    }

    private static Steps token(String text) {
        try {
            return Steps.parse(text);
        } catch (IllegalArgumentException e) {
            throw new ExtensionConfigurationException("weft.seed: " + e.getMessage());
        }
    }

    private static long count(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException _) {
            throw new ExtensionConfigurationException("weft.seeds must be a whole number, not '" + text + "'");
        }
    }

    /** What the invocations of one test share. JUnit may run them in parallel. */
    private static final class Progress {
        final Search search;
        final long seeds;
        final AtomicLong ended = new AtomicLong();
        volatile boolean failed;
        private boolean begun;
        private long lastPassedAhead;
        private @Nullable Run failedAhead;

        /** @param seeds 0 for one seed that is no search */
        Progress(long seeds) {
            this.search = new Search(seeds);
            this.seeds = seeds;
        }

        synchronized boolean hasPassedAhead(long seed, ExtensionContext context) throws Exception {
            if (!begun && seeds > 1 && Rerun.canRunSideBySide(context)) {
                begun = true;
                failedAhead =
                        search.findFailure(new Rerun(context, List.of())::with).orElse(null);
                lastPassedAhead =
                        failedAhead == null ? seeds : failedAhead.steps().seed() - 1;
            }
            return seed >= 1 && seed <= lastPassedAhead;
        }

        synchronized @Nullable Run failedAhead(long seed) {
            return failedAhead != null && failedAhead.steps().seed() == seed ? failedAhead : null;
        }
    }

    private static final class OneSeed
            implements TestTemplateInvocationContext,
                    ParameterResolver,
                    BeforeEachCallback,
                    InvocationInterceptor,
                    AfterEachCallback {
        private final Steps steps;
        private final Progress progress;
        private final Simulation simulation;
        private final String test;
        private boolean passedAhead;

        OneSeed(Steps steps, Progress progress, ExtensionContext context) {
            this.steps = steps;
            this.progress = progress;
            this.simulation = new Simulation(steps, context.getRequiredTestClass());
            this.test = context.getRequiredTestClass().getName().replaceFirst(".*\\.", "") + "#"
                    + context.getRequiredTestMethod().getName();
        }

        @Override
        public String getDisplayName(int index) {
            return "seed " + steps.seed();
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
            return Rerun.SIMULATION.orElse(simulation);
        }

        @Override
        public void beforeEach(ExtensionContext context) throws Exception {
            passedAhead = progress.hasPassedAhead(steps.seed(), context);
        }

        @Override
        public void interceptBeforeEachMethod(
                Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Throwable {
            proceedUnlessPassed(step);
        }

        @Override
        public void interceptAfterEachMethod(
                Invocation<@Nullable Void> step, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Throwable {
            proceedUnlessPassed(step);
        }

        @Override
        public void interceptTestTemplateMethod(
                Invocation<@Nullable Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext context)
                throws Exception {
            if (passedAhead) {
                body.skip();
                return;
            }
            Run run = simulation.perform(context.getRequiredTestInstance(), _ -> TaskletExtension.proceed(body));
            if (run.failure() instanceof TestAbortedException assumption) {
                throw assumption;
            }
            SimulationResult result =
                    verdict(context, new ArrayList<>(method.getArguments())).on(run);
            progress.search.add(run);
            if (progress.seeds == 0 && !result.isReproducible()) {
                LOG.log(Level.WARNING, test + ": " + result);
            }
        }

        @Override
        public void afterEach(ExtensionContext context) throws Exception {
            Optional<Throwable> thrown = context.getExecutionException();
            Run failedAhead = thrown.isPresent() ? null : progress.failedAhead(steps.seed());
            if (thrown.isPresent() && !(thrown.get() instanceof TestAbortedException)) {
                progress.failed = true;
            } else if (failedAhead != null && !Rerun.hasStaticState(context)) {
                progress.failed = true;
                verdict(context, List.of()).on(failedAhead);
            } else {
                if (failedAhead != null) {
                    LOG.log(
                            Level.WARNING,
                            test + ": seed " + steps.seed()
                                    + " failed beside others, and passed alone. They may share a static"
                                    + " field of the test, so the rest run one at a time.",
                            failedAhead.failure());
                }
                concludeIfLast(context);
            }
        }

        private void concludeIfLast(ExtensionContext context) {
            if (progress.ended.incrementAndGet() == progress.seeds) {
                SearchResult result = progress.search.conclude();
                context.publishReportEntry("weft.search", result.toString());
                if (!result.escapes().isEmpty()) {
                    LOG.log(Level.WARNING, test + ": " + result);
                }
            }
        }

        private Verdict verdict(ExtensionContext context, List<@Nullable Object> arguments) {
            return new Verdict(
                    new Rerun(context, arguments)::with,
                    found -> "mvn test -Dtest='" + test + "' -Dweft.seed=" + found.token(),
                    progress.seeds > 0);
        }

        private void proceedUnlessPassed(Invocation<@Nullable Void> step) throws Throwable {
            if (passedAhead) {
                step.skip();
            } else {
                step.proceed();
            }
        }
    }
}
