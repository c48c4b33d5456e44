package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import weft.sim.classes.CallSite;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Reach.Body;

/** Finds the code of a test that has run before its simulation begins. */
final class SetUpMethods {
    private static final Pattern BEFORE = Pattern.compile("L.*/Before\\w*;");
    private static final Pattern CALLBACK = Pattern.compile(
            "before(All|Each|TestExecution)|intercept\\w+|resolveParameter|(create|postProcess)TestInstance|provideArguments");
    private static final Pattern TYPE = Pattern.compile("L[\\w/$]+;");

    private final ClassPath classes;
    private final List<CallSite> callers;
    private final List<Class<?>> hierarchy;
    private final List<ClassModel> tests;

    /** @param candidates the classes that the running test may be of, or be in */
    SetUpMethods(ClassPath classes, List<Class<?>> candidates, List<CallSite> callers) {
        this.classes = classes;
        this.callers = callers;
        this.hierarchy = Stream.concat(candidates.stream(), callers.stream().map(CallSite::type))
                .flatMap(SetUpMethods::withOuterAndSupertypes)
                .distinct()
                .toList();
        this.tests = hierarchy.stream()
                .flatMap(type -> testsModel(Types.nameOf(type)))
                .toList();
    }

    /** Its initialisers, constructors, "before" methods and extensions, and each caller up to the line of its call. */
    List<Body> bodies() {
        Stream<MethodModel> own =
                tests.stream().flatMap(type -> type.methods().stream()).filter(SetUpMethods::runsFirst);
        Stream<MethodModel> callbacks = namedTypes()
                .flatMap(this::testsModel)
                .flatMap(type -> type.methods().stream())
                .filter(method -> CALLBACK.matcher(method.methodName()).matches());
        Stream<MethodModel> fixtures = tests.stream()
                .flatMap(SetUpMethods::classesIn)
                .flatMap(this::testsModel)
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodName().equalsString(CLASS_INIT_NAME));
        return Stream.concat(
                        Stream.of(own, callbacks, fixtures)
                                .flatMap(Function.identity())
                                .map(Body::new),
                        callers.stream()
                                .flatMap(caller ->
                                        methodOf(caller).map(method -> upToLine(method, caller.lineIn(method)))))
                .toList();
    }

    /** The test names an extension in an annotation, which may be a composed one, or as the type of a field. */
    Stream<String> namedTypes() {
        Set<String> named = new LinkedHashSet<>();
        tests.forEach(test -> addTypesIn(test, true, named));
        return named.stream();
    }

    /** Those from outside the tests whose annotations may have a test runner call them. */
    Stream<String> unreadSupertypes() {
        return hierarchy.stream()
                .filter(type -> type.getClassLoader() != null)
                .map(Types::nameOf)
                .filter(type -> testsModel(type).findAny().isEmpty() && namesAnnotation(type));
    }

    private boolean namesAnnotation(String type) {
        return classes.model(type).stream()
                .flatMap(model -> typesIn(model).stream())
                .map(classes::outline)
                .anyMatch(named -> named != null && named.flags().contains(AccessFlag.ANNOTATION));
    }

    /** Of the methods that a test runner may call. */
    Stream<String> parameterTypes() {
        return tests.stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> Calls.annotationsOf(method).findAny().isPresent())
                .flatMap(method -> method.methodTypeSymbol().parameterList().stream())
                .map(ClassDesc::descriptorString)
                .filter(TYPE.asMatchPredicate())
                .map(type -> type.substring(1, type.length() - 1));
    }

    List<Class<?>> hierarchy() {
        return hierarchy;
    }

    /** The other tests in those classes. */
    List<Body> siblings() {
        return tests.stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> mayLeaveChanges(method)
                        && !runsFirst(method)
                        && callers.stream()
                                .noneMatch(caller -> method.methodName().equalsString(caller.method())))
                .map(Body::new)
                .toList();
    }

    /** A test or its set-up. What comes after one is to undo its changes, and a simulation makes none. */
    static boolean mayLeaveChanges(MethodModel method) {
        return !method.methodType().stringValue().contains("Lweft/sim/")
                && (method.methodName().equalsString("main")
                        || Calls.annotationsOf(method).anyMatch(name -> !name.contains("/After")));
    }

    Optional<MethodModel> outermostCaller() {
        return callers.isEmpty()
                ? Optional.empty()
                : methodOf(callers.getLast()).findFirst();
    }

    private static Stream<Class<?>> withOuterAndSupertypes(Class<?> type) {
        Stream<Class<?>> next = Stream.concat(
                Stream.of(type.getEnclosingClass(), type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(
                Stream.of(type), next.filter(Objects::nonNull).flatMap(SetUpMethods::withOuterAndSupertypes));
    }

    private static boolean runsFirst(MethodModel method) {
        boolean givesArguments = method.flags().has(AccessFlag.STATIC)
                && method.methodType().stringValue().matches("\\(\\)(\\[|Ljava/util/).*");
        return method.methodName().stringValue().startsWith("<")
                || givesArguments
                || Calls.annotationsOf(method).anyMatch(BEFORE.asMatchPredicate());
    }

    private void addTypesIn(ClassModel type, boolean isTest, Set<String> named) {
        named.add(type.thisClass().asInternalName());
        List<String> next = new ArrayList<>();
        type.superclass().ifPresent(parent -> next.add(parent.asInternalName()));
        if (isTest || type.flags().has(AccessFlag.ANNOTATION)) {
            next.addAll(typesIn(type));
        }
        next.stream().filter(named::add).flatMap(this::testsModel).forEach(model -> addTypesIn(model, false, named));
    }

    /** Also those that only a script uses, whose initialisers are real all the same. */
    private static Stream<String> classesIn(ClassModel test) {
        return StreamSupport.stream(test.constantPool().spliterator(), false)
                .flatMap(entry -> entry instanceof ClassEntry type
                                && !type.name().stringValue().startsWith("[")
                        ? Stream.of(type.asInternalName())
                        : Stream.empty());
    }

    private static List<String> typesIn(ClassModel type) {
        List<String> types = new ArrayList<>();
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof Utf8Entry text && TYPE.matcher(text).matches()) {
                types.add(text.stringValue().substring(1, text.length() - 1));
            }
        }
        return types;
    }

    private Stream<MethodModel> methodOf(CallSite caller) {
        return testsModel(Types.nameOf(caller.type()))
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodName().equalsString(caller.method())
                        && method.methodType().equalsString(caller.descriptor()));
    }

    /** By lines, since rewriting moves the instructions. A call's arguments may be on later ones, and a loop around it counts to its end. */
    private static Body upToLine(MethodModel method, int line) {
        List<CodeElement> code = Calls.codeOf(method);
        Set<Label> labels = new HashSet<>();
        Set<Label> beforeCall = Set.of();
        boolean isOnLine = line < 0;
        int end = 0;
        for (int i = 0; i < code.size(); i++) {
            switch (code.get(i)) {
                case LineNumber number -> {
                    isOnLine = number.line() == line || line < 0;
                    beforeCall = isOnLine ? Set.copyOf(labels) : beforeCall;
                }
                case LabelTarget target -> labels.add(target.label());
                case BranchInstruction jump -> end = beforeCall.contains(jump.target()) ? i : end;
                default -> end = isOnLine ? i + 1 : end;
            }
        }
        return new Body(method, code.subList(0, end), true);
    }

    private Stream<ClassModel> testsModel(String type) {
        Outline outline = Origin.isPlatform(type) ? null : classes.outline(type);
        return outline == null || outline.origin() != Origin.TEST ? Stream.empty() : classes.model(type).stream();
    }
}
