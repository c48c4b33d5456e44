package weft.spin;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A loop in a method's bytecode.
 *
 * @param site tells it from every other loop
 * @param takesMonitor whether each round enters a {@code synchronized} block or method, where no hook can stand
 * @param waits whether it calls something that locks, parks or sleeps, itself or through a helper
 * @param hintingClasses its own and its helpers', if it calls {@code Thread.onSpinWait}
 */
public record Loop(String site, boolean takesMonitor, boolean waits, Set<String> hintingClasses) {
    private static final Pattern WAITING_CALL = Pattern.compile(
            "java/(lang|util/concurrent)/.*\\.(park\\w*|sleep|onSpinWait|wait|await\\w*|lock\\w*|tryLock)");

    /** An instruction, and where it stands. Only a branch or a switch has targets. */
    private record Step(int offset, int line, Instruction instruction, List<Integer> targets) {}

    /**
     * The innermost loop around a line of the method, if it has that line and the line is in a loop.
     *
     * @param callee the method that is being called there, which tells the parts of one line apart
     */
    static Optional<Loop> around(MethodModel method, int line, String callee, Callees callees) {
        List<Step> steps = method.code().orElse(null) instanceof CodeAttribute code ? stepsOf(code) : List.of();
        List<Step> onLine = steps.stream().filter(step -> step.line == line).toList();
        List<Step> calls = onLine.stream()
                .filter(step -> step.instruction instanceof InvokeInstruction call
                        && call.name().equalsString(callee))
                .toList();
        List<Step> here = calls.isEmpty() ? onLine : calls;
        Map<Integer, Integer> endByStart = new HashMap<>();
        for (Step step : steps) {
            step.targets.stream()
                    .filter(target -> target <= step.offset)
                    .forEach(start -> endByStart.put(start, step.offset));
        }
        return endByStart.entrySet().stream()
                .filter(loop ->
                        here.stream().anyMatch(at -> loop.getKey() <= at.offset && at.offset <= loop.getValue()))
                .max(Map.Entry.comparingByKey())
                .map(loop -> steps.stream()
                        .filter(step -> loop.getKey() <= step.offset && step.offset <= loop.getValue())
                        .toList())
                .map(body -> of(method, body, callees));
    }

    private static Loop of(MethodModel method, List<Step> body, Callees callees) {
        String site = method.parent().orElseThrow().thisClass().asInternalName() + "." + method.methodName()
                + method.methodType() + "@" + body.getFirst().offset;
        boolean takesMonitor = body.stream()
                .filter(step -> step.instruction.opcode() == Opcode.MONITORENTER
                        || (step.instruction instanceof InvokeInstruction call && callees.isSynchronized(call)))
                .anyMatch(step -> isInEveryRound(step, body));
        List<String> calls =
                callees.reachedBy(method, body.stream().map(Step::instruction).toList());
        return new Loop(
                site,
                takesMonitor,
                calls.stream().anyMatch(WAITING_CALL.asMatchPredicate()),
                calls.contains(Callees.HINT) ? callees.classesRead() : Set.of());
    }

    /** A computation that locks now and then, to report its progress, is no spin. */
    private static boolean isInEveryRound(Step step, List<Step> body) {
        int start = body.getFirst().offset;
        int end = body.getLast().offset;
        return body.stream()
                .filter(earlier -> earlier.offset < step.offset)
                .flatMap(earlier -> earlier.targets.stream())
                .noneMatch(target -> target == start || (target > step.offset && target <= end));
    }

    /** Whether the method enters a monitor before it can take any branch. */
    static boolean isAlwaysSynchronized(MethodModel method) {
        return method.flags().has(AccessFlag.SYNCHRONIZED)
                || (method.code().orElse(null) instanceof CodeAttribute code
                        && stepsOf(code).stream()
                                .takeWhile(step -> step.targets.isEmpty())
                                .anyMatch(step -> step.instruction.opcode() == Opcode.MONITORENTER));
    }

    private static Stream<Label> targetsOf(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> Stream.of(branch.target());
            case TableSwitchInstruction table -> targetsOf(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> targetsOf(lookup.cases(), lookup.defaultTarget());
            default -> Stream.empty();
        };
    }

    private static Stream<Label> targetsOf(List<SwitchCase> cases, Label otherwise) {
        return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise));
    }

    private static List<Step> stepsOf(CodeAttribute code) {
        List<Step> steps = new ArrayList<>();
        int offset = 0;
        int line = -1;
        for (CodeElement element : code) {
            if (element instanceof LineNumber number) {
                line = number.line();
            } else if (element instanceof Instruction instruction) {
                steps.add(new Step(
                        offset,
                        line,
                        instruction,
                        targetsOf(instruction).map(code::labelToBci).toList()));
                offset += instruction.sizeInBytes();
            }
        }
        return steps;
    }
}
