package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;

import java.lang.classfile.MethodModel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.plans.Reach.Body;
import weft.sim.plans.Reach.Extent;

/** The project's classes that one loader has defined so far, and what of them runs without a call from the test at hand. Thread-safe. */
public final class LoadedCode {
    private static final Pattern START_UP = Pattern.compile(
            "L.*[/$](PostConstruct|Bean|Provides|Produces|Inject|Autowired|Value|EventListener|Subscribe);");

    private final Plans plans;
    private final Subtypes subtypes;
    private final Set<String> mainClasses = new ConcurrentSkipListSet<>();
    private final Set<String> testClasses = new ConcurrentSkipListSet<>();
    private final Map<String, Effects> initialisers = new ConcurrentHashMap<>();
    private final Map<String, Effects> tests = new ConcurrentHashMap<>();
    private final Map<String, Effects> startUps = new ConcurrentHashMap<>();

    LoadedCode(Plans plans) {
        this.plans = plans;
        this.subtypes = new Subtypes(plans.classes());
    }

    /** The static initialisers of all the other classes that can name that one. */
    public static Stream<Effects> initialisersBeside(Class<?> owner) {
        String name = Types.nameOf(owner);
        return beside(owner)
                .flatMap(code -> code.mainClasses.stream()
                        .filter(type -> !type.equals(name))
                        .map(code::initialiserOf));
    }

    /** The methods that a framework such as Spring calls as it starts. */
    public static Stream<Effects> startUpBeside(Class<?> owner) {
        return beside(owner).flatMap(code -> code.mainClasses.stream().map(code::startUpOf));
    }

    /** A test runner loads all its classes at first, but initialises each only to run it. */
    public static Stream<Class<?>> begunTestsBeside(Class<?> owner) {
        return beside(owner).flatMap(code -> code.load(code.testClasses)).filter(Internals::isInitialised);
    }

    public static Effects effectsOfTest(Class<?> test) {
        LoadedCode code = Plans.of(test.getClassLoader()).loaded();
        return code.effectsOf(
                Types.nameOf(test), code.tests, Extent.NEAREST_WITH_CALLBACKS, SetUpMethods::mayLeaveChanges);
    }

    static Stream<Class<?>> subclassesOf(Class<?> type) {
        LoadedCode code = Plans.of(type.getClassLoader()).loaded();
        return code.load(code.subtypes.of(Types.nameOf(type)));
    }

    void add(Outline type) {
        if (type.origin() == Origin.MAIN || type.origin() == Origin.TEST) {
            (type.origin() == Origin.MAIN ? mainClasses : testClasses).add(type.name());
            subtypes.add(type.name());
        }
    }

    Subtypes subtypes() {
        return subtypes;
    }

    private static Stream<LoadedCode> beside(Class<?> owner) {
        return Plans.ofLoadersBelow(owner.getClassLoader()).stream().map(Plans::loaded);
    }

    private Stream<Class<?>> load(Set<String> names) {
        return names.stream().flatMap(name -> plans.classes().load(name).stream());
    }

    private Effects initialiserOf(String type) {
        return effectsOf(
                type,
                initialisers,
                Extent.NEAREST,
                method -> method.methodName().equalsString(CLASS_INIT_NAME));
    }

    private Effects startUpOf(String type) {
        return effectsOf(
                type,
                startUps,
                Extent.NEAREST,
                method -> Calls.annotationsOf(method).anyMatch(START_UP.asMatchPredicate()));
    }

    /** Not computeIfAbsent: a loader may load classes as it reads. */
    private Effects effectsOf(String type, Map<String, Effects> known, Extent extent, Predicate<MethodModel> isRoot) {
        Effects effects = known.get(type);
        if (effects == null) {
            List<Body> roots = plans.classes().model(type).stream()
                    .flatMap(model -> model.methods().stream())
                    .filter(isRoot)
                    .map(Body::new)
                    .toList();
            effects = new Effects(plans, new Reach(plans, roots, extent));
            known.put(type, effects);
        }
        return effects;
    }
}
