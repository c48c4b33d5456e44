package weft.sim.plans;

import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Reach.Callee;

/** Finds the ways in which a set-up may run more of the project's code than its class files show. In doubt, a way counts. */
final class BlindSpots {
    /** These only call the methods of the objects that they are given, if any. */
    private static final Pattern PLAIN_CALL = Pattern.compile(
            "(java/(lang|util|time|math|text|io|nio/(file|charset)|security)/|java/net/(URI|Inet)|weft/sim/|org/hamcrest/|kotlin/|\\[).*"
                    + "|.*\\.<init>\\(\\)V");

    /** Except these. A property may decide what an initialiser gives. */
    private static final Pattern INDIRECT_CALL = Pattern.compile(
            "java/(lang/(reflect/|invoke/|Class\\.newInstance|Runnable\\.|Thread.*\\.(start|run)|System\\.(set|clear)Propert)"
                    + "|io/ObjectInput|util/(function/|ServiceLoader|Timer\\.sched)"
                    + "|util/concurrent/.*\\.(call|run|schedule|execute|submit|invoke|fork|\\w+Async)).*");

    /** These make a test runner call nothing but the test's own "before" methods, and extensions that it names. */
    private static final Pattern PLAIN_ANNOTATION = Pattern.compile(
            "org/junit/(jupiter/api/)?((Repeated)?Test|(Before|After)\\w*|Ignore|Disabled|Nested|Display\\w+|Tags?|Timeout|TestInstance|AutoClose"
                    + "|(condition|io|parallel)/\\w+|extension/Exten\\w+)"
                    + "|org/junit/jupiter/params/(ParameterizedTest|provider/(Value|Csv|Enum|Null|Empty)\\w*Source)|org/mockito/(Mock|Spy|Captor)"
                    + "|(weft/sim|java/lang|org/(jspecify|jetbrains)|com/google/errorprone|javax/annotation|kotlin)/.*");

    private static final String EXTENSION = "org/junit/jupiter/api/extension/Extension";
    private static final Set<String> LISTENERS = Set.of(
            EXTENSION,
            "org/junit/platform/launcher/LauncherSessionListener",
            "org/junit/platform/launcher/TestExecutionListener");

    private final Plans plans;

    BlindSpots(Plans plans) {
        this.plans = plans;
    }

    /** Whether it is a call out of the project whose effects on the project no class file shows. */
    static boolean hidesCalls(Callee callee) {
        String call = callee.owner() + "." + callee.name() + callee.descriptor();
        boolean isTestToolOrLogger = Origin.isPlatform(callee.owner()) && !call.matches("(java|jdk|sun)/.*");
        return INDIRECT_CALL.matcher(call).matches()
                || !(isTestToolOrLogger || PLAIN_CALL.matcher(call).matches());
    }

    Optional<String> firstIn(Class<?> test, SetUpMethods methods, Reach reach) {
        return Stream.of(
                        methods.namedTypes().filter(this::runsCodeForTest),
                        methods.unreadSupertypes(),
                        methods.parameterTypes().filter(this::isMadeByRunner),
                        reach.unfollowed().stream().map(callee -> callee.owner() + "." + callee.name()),
                        methods.outermostCaller().stream()
                                .filter(BlindSpots::hasUnknownCaller)
                                .map(_ -> "the code that calls " + test.getName()),
                        LISTENERS.stream().sorted().filter(type -> isProvidedByProject(type, test)))
                .flatMap(Function.identity())
                .findFirst()
                .map(name -> name.replace('/', '.'));
    }

    private boolean runsCodeForTest(String type) {
        Outline outline = plans.classes().outline(type);
        return outline != null
                && (outline.flags().contains(AccessFlag.ANNOTATION)
                        ? !PLAIN_ANNOTATION.matcher(type).matches()
                        : outline.origin() != Origin.PLATFORM && plans.types().isSubtype(type, Set.of(EXTENSION)));
    }

    /** JUnit turns a string into any object that has a constructor or a factory for one. */
    private boolean isMadeByRunner(String type) {
        Outline outline = plans.classes().outline(type);
        return outline != null
                && outline.origin() != Origin.PLATFORM
                && !outline.flags().contains(AccessFlag.ENUM);
    }

    /** Such as a task on a pool's thread, whose test is elsewhere. */
    private static boolean hasUnknownCaller(MethodModel outermost) {
        return !outermost.methodName().equalsString("main")
                && Calls.annotationsOf(outermost).findAny().isEmpty();
    }

    private static boolean isProvidedByProject(String service, Class<?> test) {
        return test.getClassLoader()
                .resources("META-INF/services/" + service.replace('/', '.'))
                .anyMatch(file -> file.getProtocol().equals("file"));
    }
}
