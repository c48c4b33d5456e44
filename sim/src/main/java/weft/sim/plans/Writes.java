package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import weft.sim.classes.ClassPath;

/** Tells the fields that a class works out itself, such as a count, a time or a lazy singleton, from those that it is given. */
public final class Writes {
    private static final Pattern UPDATE =
            Pattern.compile("java/util/concurrent/atomic/\\w+\\.(compareAnd|getAnd|updateAnd|accumulateAnd)\\w+");

    private static final Pattern TIME = Pattern.compile("[IJD]|Ljava/(time/.*|util/Date|lang/Long);");

    private final String owner;
    private final Set<String> computed = new HashSet<>();
    private final Set<String> counted = new HashSet<>();
    private final Set<String> given = new HashSet<>();
    private final Set<String> besideStart = new HashSet<>();

    private Writes(String owner) {
        this.owner = owner;
    }

    public static Writes in(ClassPath classes, String owner) {
        Writes writes = new Writes(owner);
        classes.methodsOfNest(owner).stream()
                .filter(method -> !method.methodName().equalsString(CLASS_INIT_NAME))
                .forEach(writes::read);
        return writes;
    }

    /** Whether the class works the field out itself, and has no setter for it. */
    public boolean computes(String field) {
        return computed.contains(field) && !given.contains(field);
    }

    public boolean counts(String field) {
        return counted.contains(field);
    }

    /** Whether a method that starts a thread or a task uses the field. */
    boolean guardsWork(String field) {
        return besideStart.contains(field);
    }

    static boolean holdsTime(FieldInstruction access) {
        return TIME.matcher(access.type()).matches();
    }

    static boolean isFlag(String descriptor) {
        return descriptor.equals("Z") || descriptor.endsWith("/AtomicBoolean;");
    }

    /** The names of the fields into which the code puts a reading of a clock or of chance. */
    static Set<String> takenFromTheMachine(List<CodeElement> code) {
        Set<String> names = new HashSet<>();
        boolean hasAsked = false;
        BitSet locals = new BitSet();
        for (CodeElement element : code) {
            hasAsked |= Calls.any(List.of(element), Calls.MACHINE)
                    || (element instanceof LoadInstruction load && locals.get(load.slot()));
            if (element instanceof StoreInstruction store) {
                locals.set(store.slot(), hasAsked);
                hasAsked = false;
            } else if (hasAsked && element instanceof FieldInstruction access && isWrite(access)) {
                names.add(access.name().stringValue());
                hasAsked = false;
            }
        }
        return names;
    }

    private void read(MethodModel method) {
        List<CodeElement> code = Calls.codeOf(method).stream()
                .filter(Instruction.class::isInstance)
                .toList();
        Set<String> fromMachine = takenFromTheMachine(code);
        boolean isConstructor = method.methodName().equalsString(INIT_NAME);
        boolean hasParameters = method.methodTypeSymbol().parameterCount() > 0;
        Set<String> read = new HashSet<>();
        for (int i = 0; i < code.size(); i++) {
            if (!(code.get(i) instanceof FieldInstruction access
                    && access.owner().name().equalsString(owner))) {
                continue;
            }
            String name = access.name().stringValue();
            if (!isWrite(access)) {
                read.add(name);
                if (isUpdated(access, code.subList(i, code.size()))) {
                    computed.add(name);
                }
            } else if (fromMachine.contains(name) && (holdsTime(access) || isConstructor || !hasParameters)) {
                computed.add(name);
            } else if (!isConstructor
                    && read.contains(name)
                    && (!hasParameters || code.get(i - 1) instanceof OperatorInstruction)) {
                computed.add(name);
                if (access.type().stringValue().matches("[IJD]")) {
                    counted.add(name);
                }
            } else if (!isConstructor && hasParameters) {
                given.add(name);
            }
        }
        if (Calls.any(code, Calls.WORK_START)) {
            besideStart.addAll(read);
        }
    }

    /** Goes by the next call of a method of the field's type. */
    private static boolean isUpdated(FieldInstruction read, List<CodeElement> after) {
        return read.type().stringValue().contains("/atomic/")
                && after.stream()
                        .filter(element -> element instanceof InvokeInstruction call
                                && call.owner().asSymbol().equals(read.typeSymbol()))
                        .limit(1)
                        .anyMatch(call -> Calls.any(List.of(call), UPDATE));
    }

    static boolean isWrite(FieldInstruction access) {
        return access.opcode() == Opcode.PUTFIELD || access.opcode() == Opcode.PUTSTATIC;
    }
}
