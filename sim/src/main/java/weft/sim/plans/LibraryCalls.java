package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The calls by which a test's set-up may change a library's objects or classes. Weft cannot look into those, so it goes by names. */
public final class LibraryCalls {
    private static final Pattern SETTER =
            Pattern.compile("(set|register|enable|disable|configure|install|on(?=[A-Z]))([A-Z]\\w*)?");

    /** These change an object, whatever they return. */
    private static final Pattern CHANGE = Pattern.compile(
            "(put|add|remove|offer|insert|replace|merge|compute|config|schedule|(getAnd)?([iI]n|[dD]e)crement)([A-Z]\\w*)?");

    private static final Pattern CACHE_LOAD = Pattern.compile(".*Cache\\.(get|getAll|getUnchecked|refresh)");

    /** After one of these, an object is as good as new, whatever it returns. */
    private static final Pattern NO_CHANGE = Pattern.compile("<init>|(get|read|write|print|format|parse|check|validate"
            + "|forEach|clear|clean|reset|invalidate|close|lock|unlock|wait|await|notify)\\w*");

    private final Types types;

    /** Those on whose objects it calls a setter, or the like. */
    private final Set<String> configuredTypes = new HashSet<>();

    /** Those on whose objects it calls any other method only for its effect. */
    private final Set<String> changedTypes = new HashSet<>();

    /** Those of which it calls a static setter. */
    private final Set<String> configuredClasses = new HashSet<>();

    LibraryCalls(Types types) {
        this.types = types;
    }

    /** For a library's class. To use a pool or a client does not count as a change. */
    public boolean changesObjectsOf(Class<?> type) {
        String name = Types.nameOf(type);
        return types.isSubtype(name, configuredTypes) || (!types.isLive(name) && types.isSubtype(name, changedTypes));
    }

    public boolean callsStaticSetterOf(Class<?> type) {
        return configuredClasses.contains(Types.nameOf(type));
    }

    void read(InvokeInstruction call, List<CodeElement> before, List<CodeElement> after) {
        if (isOnNewObject(call, before)) {
            return;
        }
        String owner = call.owner().asInternalName();
        boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
        boolean isResultUnused = call.typeSymbol().returnType().equals(CD_void)
                || (!after.isEmpty()
                        && after.getFirst() instanceof Instruction next
                        && (next.opcode() == Opcode.POP || next.opcode() == Opcode.POP2));
        if (call.name().equalsString("asMap")) { // A cache's view, which the next call of a map may change.
            after.stream()
                    .flatMap(Calls::madeBy)
                    .filter(next -> next.owner().asInternalName().endsWith("Map"))
                    .limit(1)
                    .filter(next -> CHANGE.matcher(next.name()).matches())
                    .forEach(_ -> configuredTypes.add(owner));
        } else if (SETTER.matcher(call.name()).matches()) {
            (isStatic ? configuredClasses : configuredTypes).add(owner);
        } else if (!isStatic && (CHANGE.matcher(call.name()).matches() || Calls.any(List.of(call), CACHE_LOAD))) {
            configuredTypes.add(owner);
        } else if (!isStatic
                && isResultUnused
                && !NO_CHANGE.matcher(call.name()).matches()) {
            changedTypes.add(owner);
        }
    }

    /** Goes by the last code before the call that has made an object of its type, or has read one from elsewhere. */
    private static boolean isOnNewObject(InvokeInstruction call, List<CodeElement> before) {
        ClassDesc type = call.owner().asSymbol();
        boolean isNew = false;
        Set<String> filled = new HashSet<>();
        for (CodeElement element : before) {
            switch (element) {
                case NewObjectInstruction made when made.className().asSymbol().equals(type) -> isNew = true;
                case FieldInstruction access
                when access.typeSymbol().equals(type) -> {
                    if (isNew && Writes.isWrite(access)) {
                        filled.add(access.name().stringValue());
                    }
                    isNew = filled.contains(access.name().stringValue());
                }
                case InvokeInstruction getter
                when getter.typeSymbol().returnType().equals(type)
                        && !getter.owner().equals(call.owner()) -> isNew = false;
                default -> {}
            }
        }
        return isNew && call.opcode() != Opcode.INVOKESTATIC;
    }
}
