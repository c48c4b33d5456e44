package weft.sim.plans;

import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import weft.sim.classes.CallSite;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Reach.Body;

/**
 * What a test's set-up may do to main code's real fields, by its class files. That tells a difference which the test has made
 * from one that is due to other tests, or to the clock. Immutable.
 */
public final class SetUpCode {
    /** What the set-up does with a field. Each includes the one before. */
    public enum Use {
        NONE,
        /** It may change the object in it. */
        READS,
        ASSIGNS,
        /** It assigns the field from another source file, or by reflection, so this is not how a lazy singleton is made. */
        REPLACES;

        public boolean assigns() {
            return compareTo(ASSIGNS) >= 0;
        }
    }

    private static final Pattern REFLECTION =
            Pattern.compile(".*\\.(getDeclaredField|setField|write(Declared)?(Static)?Field|setInternalState)");

    private static final Pattern GETTER = Pattern.compile("get|sum|getTime|toString|\\w+Value");

    private static final ClassValue<Map<List<CallSite>, SetUpCode>> BY_TEST = new ClassValue<>() {
        @Override
        protected Map<List<CallSite>, SetUpCode> computeValue(Class<?> test) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Plans plans;
    private final LibraryCalls libraryCalls;

    /** By names such as {@code app/Config.url}. */
    private final Map<String, Use> uses = new HashMap<>();

    /** The strings beside its uses of reflection. */
    private final Set<String> reflected = new HashSet<>();

    private boolean usesStaticState;

    private SetUpCode(Plans plans, List<Body> roots) {
        this.plans = plans;
        this.libraryCalls = new LibraryCalls(plans.types());
        Reach.from(roots, plans).forEach(this::read);
    }

    /** The callers are the test's methods that wait for the simulation. */
    public static SetUpCode of(Class<?> test, List<CallSite> callers) {
        Class<?> named = test.isHidden() ? test.getNestHost() : test;
        Plans plans = Plans.of(named.getClassLoader());
        return BY_TEST.get(named)
                .computeIfAbsent(
                        callers, _ -> new SetUpCode(plans, new SetUpMethods(plans.classes()).of(named, callers)));
    }

    /** Whether the method, or the project's code that it calls, uses a static field of main code that can change. */
    public static boolean usesStaticState(Method method) {
        Plans plans = Plans.of(method.getDeclaringClass().getClassLoader());
        List<Body> roots = plans.classes().model(Types.nameOf(method.getDeclaringClass())).stream()
                .flatMap(type -> type.methods().stream())
                .filter(each -> each.methodName().equalsString(method.getName()))
                .map(Body::new)
                .toList();
        return new SetUpCode(plans, roots).usesStaticState;
    }

    public static String nameOf(Class<?> owner, String field) {
        return Types.nameOf(owner) + "." + field;
    }

    /** For a field as {@link #nameOf} names it. */
    public Use useOf(String field) {
        return reflected.contains(field.substring(field.indexOf('.') + 1))
                ? Use.REPLACES
                : uses.getOrDefault(field, Use.NONE);
    }

    public LibraryCalls libraryCalls() {
        return libraryCalls;
    }

    private void read(Body body) {
        List<CodeElement> code = body.code();
        Set<String> fromMachine = Writes.takenFromTheMachine(code);
        boolean reflects = Calls.any(code, REFLECTION);
        boolean startsWork = Calls.any(code, Calls.WORK_START);
        usesStaticState |= reflects;
        for (int i = 0; i < code.size(); i++) {
            List<CodeElement> after = code.subList(i + 1, code.size());
            switch (code.get(i)) {
                case InvokeInstruction call -> libraryCalls.read(call, code.subList(0, i), after);
                // That work goes on outside, so the run must not take it for started.
                case FieldInstruction flag
                when startsWork && Writes.isFlag(flag.type().stringValue()) -> note(flag, Use.NONE);
                case ConstantInstruction constant
                when reflects -> reflected.add(constant.constantValue().toString());
                case FieldInstruction read
                when !Writes.isWrite(read) -> note(read, onlyLooksOrStamps(read, after) ? Use.NONE : Use.READS);
                case FieldInstruction write ->
                    note(write, fromMachine.contains(write.name().stringValue()) ? Use.NONE : useOf(write, body));
                default -> {}
            }
        }
    }

    private static Use useOf(FieldInstruction write, Body writer) {
        String owner = write.owner().asInternalName();
        boolean fillsNewObject = write.opcode() == Opcode.PUTFIELD
                && writer.method().methodName().equalsString(INIT_NAME)
                && owner.equals(writer.owner());
        if (fillsNewObject) {
            return Use.NONE;
        }
        boolean isOwn = Footprint.outermost(owner).equals(Footprint.outermost(writer.owner()));
        return isOwn ? Use.ASSIGNS : Use.REPLACES;
    }

    private void note(FieldInstruction access, Use use) {
        String field = access.name().stringValue();
        Outline owner = plans.classes().declaring(access.owner().asInternalName(), field);
        if (owner != null && owner.origin() == Origin.MAIN) {
            uses.merge(owner.name() + "." + field, use, (one, other) -> one.compareTo(other) > 0 ? one : other);
            usesStaticState |= plans.scopeOf(owner.name(), field) != null;
        }
    }

    /** Whether the field holds one of the JDK's numbers or dates, and the code only gets its value, or sets it from a clock. */
    private static boolean onlyLooksOrStamps(FieldInstruction read, List<CodeElement> after) {
        if (!read.type().stringValue().matches("Ljava/util/(Date|.*/(Atomic(Long|Integer)|\\w+Adder));")) {
            return false;
        }
        for (CodeElement element : after) {
            if (Calls.any(List.of(element), Calls.CLOCK)) {
                return true;
            }
            if (element instanceof InvokeInstruction call
                    && call.owner().asSymbol().equals(read.typeSymbol())) {
                return GETTER.matcher(call.name()).matches();
            }
        }
        return false;
    }
}
