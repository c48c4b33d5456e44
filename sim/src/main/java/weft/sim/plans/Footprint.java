package weft.sim.plans;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/**
 * The fields of its own class that a statement uses.
 *
 * @param assigned by the statement itself
 * @param read by it or, in main code, by the methods that it calls: those of its source file, and other static ones
 * @param written likewise
 * @param fed the collections that work which it schedules may add to
 * @param usesClockOrChance whether it, or one of those methods, reads a clock or draws a number
 * @param usesNetwork whether it, or one of those, connects or looks a name up
 */
public record Footprint(
        Outline owner,
        Statement statement,
        Set<String> assigned,
        Set<String> read,
        Set<String> written,
        Set<String> fed,
        boolean usesClockOrChance,
        boolean usesNetwork) {
    private static final Pattern FOR_EACH = Pattern.compile(".*\\.forEach\\w*");
    private static final Pattern SCHEDULE = Pattern.compile("java/(lang/Thread.*|util/.*)\\.(schedule|start)\\w*");
    private static final Pattern INSERTION = Pattern.compile("java/util/.*\\.(add|offer|push|put|merge|compute)\\w*");

    public static Footprint of(Statement statement, Outline owner, ClassPath classes) {
        boolean isMain = owner.origin() == Origin.MAIN;
        List<CodeElement> reached = isMain ? withCallees(statement, owner.name(), classes, false) : statement.code();
        List<CodeElement> later = isMain && Calls.any(reached, SCHEDULE)
                ? withCallees(statement, owner.name(), classes, true)
                : List.of();
        return new Footprint(
                owner,
                statement,
                fields(statement.code(), owner, Opcode.PUTSTATIC),
                fields(reached, owner, Opcode.GETSTATIC, Opcode.GETFIELD),
                fields(reached, owner, Opcode.PUTSTATIC, Opcode.PUTFIELD),
                Calls.any(later, INSERTION) ? fields(later, owner, Opcode.GETSTATIC, Opcode.GETFIELD) : Set.of(),
                Calls.any(reached, Calls.MACHINE),
                isMain && Calls.useNetwork(reached));
    }

    /** The scopes whose renewal needs the statement to run again. */
    public Set<Scope> renewedIn(Map<String, Scope> scopes, Origin origin) {
        Set<Scope> own = renewed(assigned.stream(), scopes);
        if (!own.isEmpty() || (!assigned.isEmpty() && origin != Origin.MAIN)) {
            return own;
        }
        // A constant that lists itself stays the real one, which the renewed list inherits.
        Set<Scope> used = renewed(
                Stream.concat(read.stream(), written.stream())
                        .filter(name -> !isEnumConstant(name) && (assigned.isEmpty() || !isStaticCollection(name))),
                scopes);
        if (origin == Origin.MAIN && statement.startsThread()) {
            used.add(Scope.HOST);
        }
        if (used.isEmpty() && assigned.isEmpty() && callsOwnClass() && origin != Origin.TEST) {
            return Set.of(origin == Origin.MAIN ? Scope.RUN : Scope.HOST); // As in static { load(); }
        }
        return used;
    }

    private static Set<Scope> renewed(Stream<String> fields, Map<String, Scope> scopes) {
        return fields.map(scopes::get).filter(Scope::isRenewed).collect(Collectors.toCollection(HashSet::new));
    }

    private boolean callsOwnClass() {
        return statement
                .all(InvokeInstruction.class)
                .anyMatch(call -> call.owner().name().equalsString(owner.name()));
    }

    private boolean isEnumConstant(String name) {
        Outline.Field field = owner.field(name);
        return field != null && field.isEnumConstant();
    }

    private boolean isStaticCollection(String name) {
        Outline.Field field = owner.field(name);
        return field != null && field.isStatic() && field.isCollection();
    }

    private static Set<String> fields(List<CodeElement> code, Outline owner, Opcode... opcodes) {
        Set<String> names = new HashSet<>();
        for (CodeElement element : code) {
            if (element instanceof FieldInstruction access
                    && List.of(opcodes).contains(access.opcode())
                    && access.owner().name().equalsString(owner.name())) {
                names.add(access.name().stringValue());
            }
        }
        return names;
    }

    private static List<CodeElement> withCallees(
            Statement statement, String owner, ClassPath classes, boolean withAllLambdas) {
        List<CodeElement> reached = new ArrayList<>();
        Set<String> followed = new HashSet<>();
        Queue<List<CodeElement>> unread = new ArrayDeque<>(List.of(statement.code()));
        for (List<CodeElement> code = unread.poll(); code != null; code = unread.poll()) {
            reached.addAll(code);
            boolean runsLambdas = withAllLambdas || Calls.any(code, FOR_EACH); // Others are mostly kept for later.
            code.stream()
                    .filter(element -> runsLambdas || element instanceof InvokeInstruction)
                    .flatMap(element -> Calls.madeBy(element)
                            .filter(call ->
                                    outermost(call.owner().asInternalName()).equals(outermost(owner))
                                            || isStaticCallOfMainCode(element, classes)))
                    .filter(call -> followed.add(call.owner().asInternalName() + "." + call.name() + call.type()))
                    .forEach(call -> classes.model(call.owner().asInternalName()).stream()
                            .flatMap(type -> type.methods().stream())
                            .filter(method -> method.methodName().equals(call.name())
                                    && method.methodType().equals(call.type()))
                            .forEach(method -> unread.add(Calls.codeOf(method))));
        }
        return reached;
    }

    private static boolean isStaticCallOfMainCode(CodeElement element, ClassPath classes) {
        if (!(element instanceof InvokeInstruction call) || call.opcode() != Opcode.INVOKESTATIC) {
            return false;
        }
        Outline callee = classes.outline(call.owner().asInternalName());
        return callee != null && callee.origin() == Origin.MAIN;
    }

    static String outermost(String className) {
        return className.split("\\$", 2)[0];
    }
}
