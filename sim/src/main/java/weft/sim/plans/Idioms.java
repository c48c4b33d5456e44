package weft.sim.plans;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises uses of a field that set nothing up, from the instructions around them. */
final class Idioms {
    private static final int LONGEST_SUM = 6;
    private static final Pattern QUERY =
            Pattern.compile("java/util/[\\w/]*(List|Set|Map|Properties)\\.(size|isEmpty|contains\\w*|get|getProperty)");
    private static final Pattern GETTER = Pattern.compile("get|sum|getTime|toString|\\w+Value");

    private Idioms() {}

    /** Whether the code works out a deadline. */
    static boolean addsToClock(List<CodeElement> code) {
        return IntStream.range(0, code.size())
                .filter(i -> Calls.any(List.of(code.get(i)), Calls.CLOCK))
                .anyMatch(i -> code.subList(i, Math.min(i + LONGEST_SUM, code.size())).stream()
                        .takeWhile(each -> !(each instanceof FieldInstruction access && Writes.isWrite(access)))
                        .anyMatch(each -> each instanceof InvokeInstruction call
                                ? call.name().stringValue().startsWith("plus")
                                : ((Instruction) each).opcode() == Opcode.LADD));
    }

    /** Whether the field holds one of the JDK's collections, and the code only gets a fact or a string from it. */
    static boolean onlyQueries(FieldInstruction read, List<CodeElement> after) {
        int arguments = (int) after.stream()
                .takeWhile(each -> each instanceof LoadInstruction || each instanceof ConstantInstruction)
                .count();
        if (Writes.isWrite(read)
                || arguments + 1 >= after.size()
                || !(after.get(arguments) instanceof InvokeInstruction call)
                || call.typeSymbol().parameterCount() != arguments
                || !Calls.any(List.of(call), QUERY)) {
            return false;
        }
        return !call.name().equalsString("get")
                || (after.get(arguments + 1) instanceof TypeCheckInstruction cast
                        && cast.type().name().equalsString("java/lang/String"));
    }

    /** Whether the field holds one of the JDK's numbers or dates, and the code only gets its value, or sets it from a clock. */
    static boolean onlyLooksOrStamps(FieldInstruction read, List<CodeElement> after, boolean mayStamp) {
        if (!read.type().stringValue().matches("Ljava/util/(Date|.*/(Atomic(Long|Integer)|\\w+Adder));")) {
            return false;
        }
        if (!after.isEmpty()
                && after.getFirst() instanceof InvokeInstruction call
                && call.owner().asSymbol().equals(read.typeSymbol())) {
            return GETTER.matcher(call.name()).matches();
        }
        return mayStamp && Calls.any(after.subList(0, Math.min(1, after.size())), Calls.CLOCK);
    }
}
