package weft.sim.plans;

import java.lang.classfile.CodeElement;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/** Reads a test's set-up, which runs outside the simulation and so on the real static fields. */
public final class SetUpCode {
    private final Plans plans;
    private final Set<String> followed = new HashSet<>();

    private SetUpCode(Plans plans) {
        this.plans = plans;
    }

    /** Whether the method, or the project's code that it calls, uses a static field of main code that can change. */
    public static boolean usesStaticState(Method method) {
        Class<?> test = method.getDeclaringClass();
        return new SetUpCode(Plans.of(test.getClassLoader()))
                .uses(test.getName().replace('.', '/'), method.getName());
    }

    private boolean uses(String owner, String methodName) {
        Outline outline = plans.classes().outline(owner);
        if (outline == null
                || (outline.origin() != Origin.MAIN && outline.origin() != Origin.TEST)
                || !followed.add(owner + "." + methodName)) {
            return false;
        }
        Stream<CodeElement> code = plans.classes().model(owner).orElseThrow().methods().stream()
                .filter(method -> method.methodName().equalsString(methodName))
                .flatMap(method -> Calls.codeOf(method).stream());
        return code.anyMatch(
                element -> isState(element) || Calls.madeBy(element).anyMatch(this::uses));
    }

    private boolean uses(MemberRefEntry call) {
        return uses(call.owner().asInternalName(), call.name().stringValue());
    }

    private boolean isState(CodeElement element) {
        if (!(element instanceof FieldInstruction access)) {
            return false;
        }
        String owner = access.owner().asInternalName();
        Outline outline = plans.classes().outline(owner);
        return outline != null
                && outline.origin() == Origin.MAIN
                && plans.scopeOf(owner, access.name().stringValue()) != null;
    }
}
