package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A part of a static initialiser that can run without the rest: no jump, handler, local variable or operand leads out of it. */
public record Statement(List<CodeElement> code) {
    /** More than any real depth, so that no count leads back to zero. */
    private static final int UNKNOWN_EFFECT = 1000;

    /** The initialiser's statements, in order. */
    public static List<Statement> allIn(ClassModel type) {
        return type.methods().stream()
                .filter(method -> method.methodName().equalsString(CLASS_INIT_NAME))
                .findFirst()
                .flatMap(MethodModel::code)
                .map(Statement::split)
                .orElse(List.of());
    }

    public boolean startsThread() {
        return Calls.any(code, Calls.THREAD_START);
    }

    /** The static fields that it reads, or writes. */
    Stream<FieldInstruction> accesses(Opcode opcode) {
        return all(FieldInstruction.class).filter(access -> access.opcode() == opcode);
    }

    <T> Stream<T> all(Class<T> kind) {
        return code.stream().filter(kind::isInstance).map(kind::cast);
    }

    private static List<Statement> split(CodeModel body) {
        List<CodeElement> code = body.elementStream()
                .filter(element -> element instanceof Instruction || element instanceof LabelTarget)
                .toList();
        Map<Label, Integer> places = new HashMap<>();
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i) instanceof LabelTarget target) {
                places.put(target.label(), i);
            }
        }
        BitSet tied = tiedToNext(code, places, body.exceptionHandlers());
        List<Statement> statements = new ArrayList<>();
        List<CodeElement> current = new ArrayList<>();
        int depth = 0;

        for (int i = 0; i < code.size(); i++) {
            CodeElement element = code.get(i);
            current.add(element);
            if (element instanceof Instruction instruction) {
                depth = instruction.opcode() == Opcode.PUTSTATIC ? 0 : depth + stackEffect(instruction);

            } else {
                Label label = ((LabelTarget) element).label();
                body.exceptionHandlers().stream()
                        .filter(handler -> handler.handler().equals(label))
                        .forEach(current::add);
            }
            if ((depth == 0 && !tied.get(i)) || i == code.size() - 1) {
                statements.add(new Statement(current));
                current = new ArrayList<>();
            }
        }
        return statements;
    }

    /** The places after which no cut may come. */
    private static BitSet tiedToNext(
            List<CodeElement> code, Map<Label, Integer> places, List<ExceptionCatch> handlers) {
        BitSet tied = new BitSet();

        for (int i = 0; i < code.size(); i++) {
            for (Label target : targetsOf(code.get(i))) {
                int place = places.getOrDefault(target, i);
                tied.set(Math.min(i, place), Math.max(i, place));
            }
        }
        for (ExceptionCatch handler : handlers) {
            int start = places.getOrDefault(handler.tryStart(), 0);
            int end = Math.max(
                    places.getOrDefault(handler.tryEnd(), start), places.getOrDefault(handler.handler(), start) + 1);
            tied.set(Math.min(start, end), end);
        }
        Map<Integer, Integer> definitions = new HashMap<>();
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i)
                    instanceof StoreInstruction store) { // One that may be skipped leaves the earlier one in force.
                definitions.merge(store.slot(), i, (earlier, later) -> tied.get(later) ? earlier : later);
            } else if (code.get(i) instanceof LoadInstruction load) {
                tied.set(definitions.getOrDefault(load.slot(), i), i);
            }
        }
        return tied;
    }

    private static List<Label> targetsOf(CodeElement element) {
        return switch (element) {
            case BranchInstruction branch -> List.of(branch.target());
            case TableSwitchInstruction table -> List.of(table.defaultTarget());
            case LookupSwitchInstruction lookup -> List.of(lookup.defaultTarget());
            default -> List.of();
        };
    }

    /** It need only find the ends of plain calls. After anything else, the next assignment ends the statement. */
    private static int stackEffect(Instruction instruction) {
        return switch (instruction) {
            case ConstantInstruction _, LoadInstruction _, NewObjectInstruction _ -> 1;
            case StoreInstruction _ -> -1;
            case InvokeInstruction call -> effectOf(call.typeSymbol()) - (call.opcode() == Opcode.INVOKESTATIC ? 0 : 1);
            case InvokeDynamicInstruction call -> effectOf(call.typeSymbol());
            default ->
                switch (instruction.opcode()) {
                    case GETSTATIC, DUP -> 1;
                    case POP -> -1;
                    case CHECKCAST, GETFIELD -> 0;
                    default -> UNKNOWN_EFFECT;
                };
        };
    }

    private static int effectOf(MethodTypeDesc call) {
        return (call.returnType().equals(CD_void) ? 0 : 1) - call.parameterCount();
    }
}
