package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/** Finds the project's code that some methods may call. A virtual call may go to any subclass that the classes on the way name. */
final class Reach {
    private static final Pattern CALLED_AT_ONCE = Pattern.compile("L(java/util/function|org/junit|org/assertj)/.*");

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

    private record Callee(String owner, String name, String descriptor) {}

    private final Plans plans;
    private final List<Body> reached;
    private final Map<String, Optional<ClassModel>> models = new HashMap<>();
    private final Set<String> named = new HashSet<>();
    private final Set<Callee> followed = new HashSet<>();
    private final Set<Callee> virtual = new HashSet<>();

    private Reach(Plans plans, List<Body> roots) {
        this.plans = plans;
        this.reached = new ArrayList<>(roots);
        // A root that is only a method's beginning must not be read whole for its caller.
        roots.forEach(root -> followed.add(new Callee(
                root.owner(),
                root.method.methodName().stringValue(),
                root.method.methodType().stringValue())));
    }

    /** With the roots. */
    static List<Body> from(List<Body> roots, Plans plans) {
        Reach reach = new Reach(plans, roots);
        for (int i = 0; i < reach.reached.size(); i++) {
            reach.read(reach.reached.get(i));
            if (i == reach.reached.size() - 1) {
                reach.followOverrides();
            }
        }
        return reach.reached;
    }

    private void read(Body body) {
        modelOf(body.owner());
        List<CodeElement> code = body.code();
        for (int i = 0; i < code.size(); i++) {
            CodeElement element = code.get(i);
            if (element instanceof FieldInstruction access) {
                modelOf(access.owner().asInternalName()); // It names the class of the object in the field.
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
        if (isVirtual && isProjects(callee.owner)) {
            virtual.add(callee);
        }
    }

    private void follow(Callee callee) {
        ClassModel type = followed.add(callee) ? modelOf(callee.owner).orElse(null) : null;
        if (type == null) {
            return;
        }
        type.methods().stream()
                .filter(method -> method.methodName().equalsString(callee.name)
                        && method.methodType().equalsString(callee.descriptor))
                .findFirst()
                .ifPresentOrElse(method -> reached.add(new Body(method)), () -> followInherited(type, callee));
    }

    private void followInherited(ClassModel type, Callee callee) {
        List<ClassEntry> parents = new ArrayList<>(type.interfaces());
        type.superclass().ifPresent(parents::add);
        parents.forEach(parent -> follow(new Callee(parent.asInternalName(), callee.name, callee.descriptor)));
    }

    private void followOverrides() {
        for (String type : List.copyOf(named)) {
            virtual.stream()
                    .filter(callee -> plans.types().isSubtype(type, Set.of(callee.owner)))
                    .forEach(callee -> follow(new Callee(type, callee.name, callee.descriptor)));
        }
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
