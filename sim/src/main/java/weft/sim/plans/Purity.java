package weft.sim.plans;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the statements that only work out a value, and give an equal one whenever the JVM's properties are the same. */
public final class Purity {
    private static final int DEEPEST_HELPER = 3;

    private static final Pattern ON_VALUES = Pattern.compile(
            "java/(lang/(String|Boolean|Byte|Character|Short|Integer|Long|Float|Double)|math/\\w+|net/URI|nio/charset/Charset|time/\\w+"
                    + "|util/(Locale|Optional|Objects|concurrent/TimeUnit))\\.(?!now|instant|millis|sleep)[\\w<>]+"
                    + "|java/(io/File\\.<init>|nio/file/Paths?\\.(of|get|resolve)|lang/(System\\.get(Property|env)|Math\\.m(in|ax))|util/Map\\.getOrDefault)");

    private final Plans plans;

    public Purity(Plans plans) {
        this.plans = plans;
    }

    /** The write with which the statement ends, if all before it is pure. */
    public Optional<FieldInstruction> assignmentIn(Statement statement) {
        List<CodeElement> code = statement.code();
        return code.getLast() instanceof FieldInstruction write
                        && write.opcode() == Opcode.PUTSTATIC
                        && isPure(code.subList(0, code.size() - 1), 0)
                ? Optional.of(write)
                : Optional.empty();
    }

    private boolean isPure(List<CodeElement> code, int depth) {
        return code.stream().allMatch(element -> switch (element) {
            case InvokeInstruction call -> Calls.any(List.of(call), ON_VALUES) || isPureHelper(call, depth);
            case InvokeDynamicInstruction site -> site.name().equalsString("makeConcatWithConstants");
            case FieldInstruction access ->
                access.opcode() == Opcode.GETSTATIC
                        && plans.isConstant(
                                access.owner().asInternalName(), access.name().stringValue());
            default -> true;
        });
    }

    private boolean isPureHelper(InvokeInstruction call, int depth) {
        String owner = call.owner().asInternalName();
        return call.opcode() == Opcode.INVOKESTATIC
                && depth < DEEPEST_HELPER
                && plans.isMain(owner)
                && plans.classes().model(owner).stream()
                        .flatMap(type -> type.methods().stream())
                        .filter(method -> method.methodName()
                                        .equalsString(call.name().stringValue())
                                && method.methodType().equalsString(call.type().stringValue()))
                        .anyMatch(method -> method.code().isPresent() && isPure(Calls.codeOf(method), depth + 1));
    }
}
