package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/** The project's code that some methods may call. A virtual call may go to any subclass that is loaded, or that the classes on the way name. */
final class Reach {
    private static final int NEAREST_METHODS = 500;

    private static final Pattern CALLED_AT_ONCE = Pattern.compile("L(java/util/function|org/junit|org/assertj)/.*");

    private static final Pattern BY_NAME =
            Pattern.compile("java/lang/(reflect/Method|invoke/MethodHandle)\\.invoke\\w*|.*\\.invoke\\w*Method");
    private static final Pattern CLASS_NAME = Pattern.compile("[\\w$.]+");

    /** All of a method's instructions; or, if it is waiting for the simulation, the first ones. */
    record Body(MethodModel method, List<CodeElement> code, boolean isWaiting) {
        Body {
            code = code.stream().filter(Instruction.class::isInstance).toList();
        }

        Body(MethodModel method) {
            this(method, Calls.codeOf(method), false);
        }

        String owner() {
            return method.parent().orElseThrow().thisClass().asInternalName();
        }
    }

    enum Extent {
        WHOLE,
        /** For code of which each class may have some. To follow it all through a large project would take quadratic time. */
        NEAREST,
        /** Also through the objects that it makes for the JDK or a library to call, such as a server's handlers. */
        NEAREST_WITH_CALLBACKS
    }

    record Callee(String owner, String name, String descriptor) {}

    private final Plans plans;
    private final List<Body> reached;
    private final Extent extent;
    private final Subtypes named;
    private final boolean isComplete;
    private final Map<String, Optional<ClassModel>> models = new HashMap<>();
    private final Set<Callee> followed = new HashSet<>();
    private final Set<Callee> virtual = new LinkedHashSet<>();
    private final Set<String> typesOfLambdas = new HashSet<>();
    private final List<Callee> unfollowed = new ArrayList<>();

    /** The strings in the code, which reflection may turn into calls. */
    private final Set<String> constants = new LinkedHashSet<>();

    Reach(Plans plans, List<Body> roots) {
        this(plans, roots, Extent.WHOLE);
    }

    Reach(Plans plans, List<Body> roots, Extent extent) {
        int mostMethods = extent == Extent.WHOLE ? Integer.MAX_VALUE : NEAREST_METHODS;
        this.extent = extent;
        this.plans = plans;
        this.reached = new ArrayList<>(roots);
        this.named = new Subtypes(plans.classes());
        // A root that is only a method's beginning must not be read whole for its caller.
        roots.forEach(root -> followed.add(calleeOf(root.owner(), root.method)));
        for (int i = 0; i < reached.size() && reached.size() <= mostMethods; i++) {
            read(reached.get(i));
            if (i == reached.size() - 1) {
                followOverrides();
                followNames();
            }
        }
        // An initialiser may have made that lambda, where nothing here leads.
        virtual.stream()
                .filter(callee -> isProjects(callee.owner) && typesOfLambdas.contains(callee.owner))
                .forEach(unfollowed::add);
        this.isComplete = reached.size() <= mostMethods && unfollowed.isEmpty();
    }

    /** With the roots. */
    List<Body> bodies() {
        return reached;
    }

    boolean isComplete() {
        return isComplete;
    }

    /** The calls behind which more of the project's code may run. */
    List<Callee> unfollowed() {
        return unfollowed;
    }

    private void read(Body body) {
        modelOf(body.owner());
        List<CodeElement> code = body.code();
        for (int i = 0; i < code.size(); i++) {
            CodeElement element = code.get(i);
            if (element instanceof FieldInstruction access) {
                modelOf(access.owner().asInternalName()); // It names the class of the object in the field.
            } else if (element instanceof ConstantInstruction constant
                    && constant.constantValue() instanceof String text) {
                constants.add(text);
            } else if (!(element instanceof InvokeDynamicInstruction lambda)
                    || mayRun(lambda, code.get(Math.min(i + 1, code.size() - 1)), body)) {
                boolean isVirtual = !(element instanceof InvokeInstruction call)
                        || call.opcode() == Opcode.INVOKEVIRTUAL
                        || call.opcode() == Opcode.INVOKEINTERFACE;
                Calls.madeBy(element).forEach(call -> follow(call, isVirtual));
            }
        }
    }

    /** A test's lambda may be a script, a host or a handler, which runs inside the simulation, and so is no set-up. */
    private boolean mayRun(InvokeDynamicInstruction lambda, CodeElement next, Body maker) {
        String type = lambda.typeSymbol().returnType().descriptorString();
        if (originOf(maker.owner()) == Origin.MAIN) {
            return true;
        }
        if (type.startsWith("Lweft/")
                || Calls.madeBy(lambda)
                        .anyMatch(call -> call.type().stringValue().contains("Lweft/sim/"))) {
            return false;
        }
        return CALLED_AT_ONCE.matcher(type).matches()
                || (next instanceof InvokeInstruction taker
                        && !(maker.isWaiting && isProjects(taker.owner().asInternalName())));
    }

    private void follow(MemberRefEntry call, boolean isVirtual) {
        Callee callee = new Callee(
                call.owner().asInternalName(),
                call.name().stringValue(),
                call.type().stringValue());
        follow(callee);
        if (extent == Extent.NEAREST_WITH_CALLBACKS && callee.name.equals(INIT_NAME)) {
            modelOf(callee.owner).filter(this::mayBeCalledBack).stream()
                    .flatMap(type -> type.methods().stream())
                    .filter(method -> !method.flags().has(AccessFlag.STATIC)
                            && !method.flags().has(AccessFlag.PRIVATE))
                    .forEach(method -> follow(calleeOf(callee.owner, method)));
        }
        boolean hasFewOverrides = !callee.owner.equals("java/lang/Object") && !BlindSpots.hidesCalls(callee);
        if (isVirtual && (isProjects(callee.owner) || hasFewOverrides)) {
            virtual.add(callee);
        }
    }

    private boolean mayBeCalledBack(ClassModel type) {
        return Stream.concat(type.interfaces().stream(), type.superclass().stream())
                .map(ClassEntry::asInternalName)
                .anyMatch(parent -> !isProjects(parent) && !parent.matches("java/lang/(Object|Record|Enum)"));
    }

    private void follow(Callee callee) {
        if (!followed.add(callee)) {
            return;
        }
        ClassModel type = modelOf(callee.owner).orElse(null);
        if (type == null && BlindSpots.hidesCalls(callee)) {
            unfollowed.add(callee);
        } else if (type != null) {
            type.methods().stream()
                    .filter(method -> calleeOf(callee.owner, method).equals(callee))
                    .findFirst()
                    .ifPresentOrElse(method -> reached.add(new Body(method)), () -> followInherited(type, callee));
        }
    }

    private void followInherited(ClassModel type, Callee callee) {
        boolean isInterface = type.flags().has(AccessFlag.INTERFACE);
        Stream.concat(
                        type.interfaces().stream().filter(each -> isInterface || isProjects(each.asInternalName())),
                        type.superclass().stream())
                .forEach(parent -> follow(new Callee(parent.asInternalName(), callee.name, callee.descriptor)));
    }

    /** Among all the loaded classes, some map or iterator would lead from any use of a collection to most of the project. */
    private void followOverrides() {
        for (Callee callee : virtual) {
            List<String> types = new ArrayList<>(named.of(callee.owner));
            if (isProjects(callee.owner)) {
                types.addAll(plans.loaded().subtypes().of(callee.owner));
            }
            types.forEach(type -> follow(new Callee(type, callee.name, callee.descriptor)));
        }
    }

    /** Reflection may call any method whose name is at hand, in any class that is. */
    private void followNames() {
        if (unfollowed.stream()
                .noneMatch(callee ->
                        BY_NAME.matcher(callee.owner + "." + callee.name).matches())) {
            return;
        }
        Stream<String> byName =
                constants.stream().filter(CLASS_NAME.asMatchPredicate()).map(name -> name.replace('.', '/'));
        for (String type : Stream.concat(named.of("java/lang/Object").stream(), byName.filter(this::isProjects))
                .toList()) {
            plans.classes().model(type).stream()
                    .flatMap(model -> model.methods().stream())
                    .filter(method -> constants.contains(method.methodName().stringValue()))
                    .forEach(method -> follow(calleeOf(type, method)));
        }
    }

    private static Callee calleeOf(String owner, MethodModel method) {
        return new Callee(
                owner, method.methodName().stringValue(), method.methodType().stringValue());
    }

    private Optional<ClassModel> modelOf(String type) {
        return models.computeIfAbsent(type, _ -> {
            Optional<ClassModel> model = isProjects(type) ? plans.classes().model(type) : Optional.empty();
            model.ifPresent(this::noteClassesIn);
            if (originOf(type) == Origin.TEST) { // No run repeats a fixture's initialiser.
                model.stream()
                        .flatMap(found -> found.methods().stream())
                        .filter(method -> method.methodName().equalsString(CLASS_INIT_NAME))
                        .forEach(method -> reached.add(new Body(method)));
            }
            return model;
        });
    }

    private void noteClassesIn(ClassModel type) {
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof ClassEntry other && isProjects(other.asInternalName())) {
                named.add(other.asInternalName());
            } else if (entry instanceof InvokeDynamicEntry lambda) {
                typesOfLambdas.add(lambda.type().stringValue().replaceFirst(".*\\)L(.*);", "$1"));
            }
        }
    }

    private boolean isProjects(String type) {
        Origin origin = originOf(type);
        return origin == Origin.MAIN || origin == Origin.TEST;
    }

    private Origin originOf(String type) {
        Outline outline = type.startsWith("[") || Origin.isPlatform(type)
                ? null
                : plans.classes().outline(type);
        return outline == null ? Origin.PLATFORM : outline.origin();
    }
}
