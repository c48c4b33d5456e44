package weft.sim.statics;

import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weft.hub.JdkAccess;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/**
 * The fields through which a test sets up an object of main code.
 *
 * @param plain those with a number, a string or the like that is only ever given to the object, as by a setter
 * @param collections the JDK's, if the object has no other state that they must agree with
 */
record Settings(List<VarHandle> plain, List<VarHandle> collections) {
    private static final ClassValue<Settings> BY_CLASS = new ClassValue<>() {
        @Override
        protected Settings computeValue(Class<?> type) {
            return find(type);
        }
    };

    static Settings in(Class<?> type) {
        return BY_CLASS.get(type);
    }

    private static Settings find(Class<?> type) {
        Plans plans = Plans.of(type.getClassLoader());
        List<VarHandle> plain = new ArrayList<>();
        List<VarHandle> collections = new ArrayList<>();
        boolean hasOtherState = false;
        for (Class<?> declaring = type; declaring != null; declaring = declaring.getSuperclass()) {
            Outline outline = plans.classes().outline(declaring.getName().replace('.', '/'));
            if (outline == null || outline.origin() != Origin.MAIN) {
                break;
            }
            List<MethodModel> methods = plans.classes().methodsOfNest(outline.name());
            for (Outline.Field field : outline.fields()) {
                boolean isPlain = !field.isArray() && !plans.types().holdsChangingObjects(field);
                if (field.isStatic() || (isPlain && field.isFinal())) {
                    continue;
                }
                if (field.isCollection()) {
                    collections.add(JdkAccess.field(declaring, field.name()));
                } else if (isPlain && methods.stream().noneMatch(method -> computes(method, outline, field))) {
                    plain.add(JdkAccess.field(declaring, field.name()));
                } else {
                    hasOtherState = true;
                }
            }
        }
        return new Settings(plain, hasOtherState ? List.of() : collections);
    }

    /** Whether it writes a value of its own making, such as a count or the time. */
    private static boolean computes(MethodModel method, Outline owner, Outline.Field field) {
        List<CodeElement> code = Calls.codeOf(method);
        Set<Opcode> uses = new HashSet<>();
        for (CodeElement element : code) {
            if (element instanceof FieldInstruction access
                    && access.name().equalsString(field.name())
                    && access.owner().name().equalsString(owner.name())) {
                uses.add(access.opcode());
            }
        }
        if (!uses.contains(Opcode.PUTFIELD)) {
            return false;
        }
        boolean isSetter = method.methodTypeSymbol().parameterCount() > 0 && !uses.contains(Opcode.GETFIELD);
        return Calls.any(code, Calls.MACHINE)
                || !(isSetter || method.methodName().equalsString(INIT_NAME));
    }
}
