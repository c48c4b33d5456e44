package weft.sim.plans;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.classfile.instruction.LineNumber;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.sim.classes.CallSite;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Reach.Body;

/** Finds the code of a test that has run before its simulation begins. */
final class SetUpMethods {
    private static final Pattern BEFORE = Pattern.compile("L.*/Before\\w*;");
    private static final Pattern CALLBACK =
            Pattern.compile("before(All|Each|TestExecution)|resolveParameter|postProcessTestInstance|provideArguments");
    private static final Pattern TYPE = Pattern.compile("L[\\w/$]+;");

    private final ClassPath classes;

    SetUpMethods(ClassPath classes) {
        this.classes = classes;
    }

    /** Its initialisers, constructors, "before" methods and extensions, and each caller up to the line of its call. */
    List<Body> of(Class<?> test, List<CallSite> callers) {
        Stream<Body> beforeTest = Stream.concat(
                        Stream.of(test), callers.stream().map(CallSite::type))
                .flatMap(SetUpMethods::withOuterAndSupertypes)
                .distinct()
                .flatMap(type -> testsModel(Types.nameOf(type)))
                .flatMap(type -> Stream.concat(
                        type.methods().stream().filter(SetUpMethods::runsFirst), callbacksOfExtensionsIn(type)))
                .map(Body::new);
        return Stream.concat(beforeTest, callers.stream().flatMap(this::upToCall))
                .toList();
    }

    private static Stream<Class<?>> withOuterAndSupertypes(Class<?> type) {
        Stream<Class<?>> next = Stream.concat(
                Stream.of(type.getEnclosingClass(), type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(
                Stream.of(type), next.filter(Objects::nonNull).flatMap(SetUpMethods::withOuterAndSupertypes));
    }

    private static boolean runsFirst(MethodModel method) {
        boolean givesArguments = method.flags().has(AccessFlag.STATIC)
                && method.methodType().stringValue().startsWith("()Ljava/util/");
        return method.methodName().stringValue().startsWith("<")
                || givesArguments
                || method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                        .flatMap(all -> all.annotations().stream())
                        .anyMatch(each -> BEFORE.matcher(each.className()).matches());
    }

    /** The test names an extension in an annotation, which may be a composed one, or as the type of a field. */
    private Stream<MethodModel> callbacksOfExtensionsIn(ClassModel test) {
        List<ClassModel> named = new ArrayList<>(List.of(test));
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < named.size(); i++) {
            ClassModel type = named.get(i);
            List<String> next = new ArrayList<>();
            type.superclass().ifPresent(parent -> next.add(parent.asInternalName()));
            if (i == 0 || type.flags().has(AccessFlag.ANNOTATION)) {
                next.addAll(typesIn(type));
            }
            next.stream().filter(seen::add).flatMap(this::testsModel).forEach(named::add);
        }
        return named.stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> CALLBACK.matcher(method.methodName()).matches());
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

    /** By lines, since rewriting moves the instructions. */
    private Stream<Body> upToCall(CallSite caller) {
        return testsModel(Types.nameOf(caller.type()))
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodName().equalsString(caller.method())
                        && method.methodType().equalsString(caller.descriptor()))
                .map(method -> {
                    List<CodeElement> before = new ArrayList<>();
                    boolean isBefore = true;
                    for (CodeElement element : Calls.codeOf(method)) {
                        if (element instanceof LineNumber number) {
                            isBefore = number.line() <= caller.line() || caller.line() < 0;
                        } else if (isBefore) {
                            before.add(element);
                        }
                    }
                    return new Body(method, before, true);
                });
    }

    private Stream<ClassModel> testsModel(String type) {
        Outline outline = Origin.isPlatform(type) ? null : classes.outline(type);
        return outline == null || outline.origin() != Origin.TEST ? Stream.empty() : classes.model(type).stream();
    }
}
