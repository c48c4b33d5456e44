package weft.sim.plans;

import java.lang.classfile.ClassModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Set;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Outline;

/** Finds the static counters that only hand out ids. Since nothing else reads them, nobody can miss what a simulation has counted. */
final class Counters {
    private static final Set<String> TYPES =
            Set.of("I", "J", "Ljava/util/concurrent/atomic/AtomicInteger;", "Ljava/util/concurrent/atomic/AtomicLong;");
    private static final Set<Opcode> DUPS = Set.of(Opcode.DUP, Opcode.DUP2);
    private static final Set<Opcode> POPS = Set.of(Opcode.POP, Opcode.POP2);

    /** The length of {@code ++count} as a value: read, one, add, duplicate, write. */
    private static final int INCREMENT = 5;

    private Counters() {}

    static boolean handsOutIds(ClassPath classes, ClassModel owner, Outline.Field field) {
        if (!TYPES.contains(field.descriptor()) || field.flags().contains(AccessFlag.PUBLIC)) {
            return false;
        }
        int draws = 0;
        for (List<Instruction> code : methodsOfNest(classes, owner)) {
            for (int i = 0; i < code.size(); i++) {
                if (isAccess(code.get(i), owner, field)) {
                    List<Instruction> use = code.subList(i, Math.min(i + INCREMENT, code.size()));
                    if (isPlainDraw(use, owner, field)) {
                        i += INCREMENT - 1;
                    } else if (!isAtomicDraw(use)) {
                        return false;
                    }
                    draws++;
                }
            }
        }
        return draws > 0;
    }

    private static boolean isPlainDraw(List<Instruction> use, ClassModel owner, Outline.Field field) {
        return use.size() == INCREMENT
                && use.getFirst().opcode() == Opcode.GETSTATIC
                && (DUPS.contains(use.get(1).opcode())
                        || DUPS.contains(use.get(3).opcode()))
                && use.getLast().opcode() == Opcode.PUTSTATIC
                && isAccess(use.getLast(), owner, field);
    }

    private static boolean isAtomicDraw(List<Instruction> use) {
        return use.size() > 2
                && use.get(1) instanceof InvokeInstruction call
                && (call.name().equalsString("incrementAndGet") || call.name().equalsString("getAndIncrement"))
                && !POPS.contains(use.get(2).opcode());
    }

    private static boolean isAccess(Instruction instruction, ClassModel owner, Outline.Field field) {
        return instruction instanceof FieldInstruction access
                && access.name().equalsString(field.name())
                && access.owner().asInternalName().equals(owner.thisClass().asInternalName());
    }

    private static List<List<Instruction>> methodsOfNest(ClassPath classes, ClassModel member) {
        return classes.methodsOfNest(member.thisClass().asInternalName()).stream()
                .filter(method -> !method.methodName().equalsString("<clinit>"))
                .flatMap(method -> method.code().stream())
                .map(body -> body.elementStream()
                        .filter(Instruction.class::isInstance)
                        .map(Instruction.class::cast)
                        .toList())
                .toList();
    }
}
