package weft.sim.plans;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Reach.Body;

/** What some code may do to main code's real fields, by its class files. Immutable. */
public final class Effects {
    /** What the code does with a field. Each includes the one before. */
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

    private final Plans plans;
    private final LibraryCalls libraryCalls;

    /** By names such as {@code app/Config.url}. A field that gets a time, or only a look, is here with {@code NONE}. */
    private final Map<String, Use> uses = new HashMap<>();

    private final Set<String> written = new HashSet<>();
    private final Set<String> ownersOfUsedCollections = new HashSet<>();

    /** The strings beside its uses of reflection. */
    private final Set<String> reflected = new HashSet<>();

    private final boolean areComplete;
    private boolean usesStaticState;

    Effects(Plans plans, Reach reach) {
        this.plans = plans;
        this.libraryCalls = new LibraryCalls(plans.types());
        this.areComplete = reach.isComplete();
        reach.bodies().forEach(this::read);
    }

    /** Those of some statements of a class's initialiser. */
    public static Effects of(Class<?> owner, List<Footprint> statements) {
        Plans plans = Plans.of(owner.getClassLoader());
        List<CodeElement> code = statements.stream()
                .flatMap(each -> each.statement().code().stream())
                .toList();
        List<Body> roots = plans.classes().model(Types.nameOf(owner)).orElseThrow().methods().stream()
                .filter(method -> method.methodName().equalsString(CLASS_INIT_NAME))
                .map(method -> new Body(method, code, false))
                .toList();
        return new Effects(plans, new Reach(plans, roots, Reach.Extent.NEAREST));
    }

    public static String nameOf(Class<?> owner, String field) {
        return Types.nameOf(owner) + "." + field;
    }

    /** For a field as {@link #nameOf} names it. */
    public Use useOf(String field) {
        return isReflected(field) ? Use.REPLACES : uses.getOrDefault(field, Use.NONE);
    }

    /** Whether it reads or writes the field in any way. */
    public boolean touches(String field) {
        return uses.containsKey(field) || isReflected(field);
    }

    /** Whether it uses any collection of the class that declares the field. */
    public boolean usesCollectionBeside(String field) {
        return ownersOfUsedCollections.contains(field.substring(0, field.indexOf('.')));
    }

    /** Whether it puts anything in the field, be it a time. */
    public boolean writes(String field) {
        return written.contains(field) || isReflected(field);
    }

    /** Whether the code can do nothing else. */
    public boolean areComplete() {
        return areComplete;
    }

    public LibraryCalls libraryCalls() {
        return libraryCalls;
    }

    /** Whether it uses any static field of main code that can change. */
    public boolean usesStaticState() {
        return usesStaticState;
    }

    private boolean isReflected(String field) {
        return !reflected.isEmpty() && reflected.contains(field.substring(field.indexOf('.') + 1));
    }

    private void read(Body body) {
        List<CodeElement> code = body.code();
        // A time that main code notes as it works is no setting. A deadline is, and so is a time that the test puts in.
        boolean mayStamp = plans.isMain(body.owner()) && !Idioms.addsToClock(code);
        Set<String> fromMachine = mayStamp ? Writes.takenFromTheMachine(code) : Set.of();
        boolean reflects = Calls.any(code, REFLECTION);
        boolean startsWork = Calls.any(code, Calls.WORK_START);
        usesStaticState |= reflects;
        for (int i = 0; i < code.size(); i++) {
            List<CodeElement> after = code.subList(i + 1, code.size());
            switch (code.get(i)) {
                case InvokeInstruction call -> libraryCalls.read(call, code.subList(0, i), after);
                case FieldInstruction write when fillsNewObject(write, body) -> {}
                case FieldInstruction read when Idioms.onlyQueries(read, after) -> {}
                // That work goes on outside, so the run must not take it for started.
                case FieldInstruction flag
                when startsWork && Writes.isFlag(flag.type().stringValue()) -> note(flag, Use.NONE);
                case ConstantInstruction constant
                when reflects -> reflected.add(constant.constantValue().toString());
                case FieldInstruction read
                when !Writes.isWrite(read) ->
                    note(read, Idioms.onlyLooksOrStamps(read, after, mayStamp) ? Use.NONE : Use.READS);
                case FieldInstruction write ->
                    note(
                            write,
                            fromMachine.contains(write.name().stringValue()) && Writes.holdsTime(write)
                                    ? Use.NONE
                                    : useOf(write, body));
                default -> {}
            }
        }
    }

    private static boolean fillsNewObject(FieldInstruction access, Body body) {
        return access.opcode() == Opcode.PUTFIELD
                && body.method().methodName().equalsString(INIT_NAME)
                && access.owner().name().equalsString(body.owner());
    }

    private static Use useOf(FieldInstruction write, Body writer) {
        String owner = write.owner().asInternalName();
        boolean isOwn = Footprint.outermost(owner).equals(Footprint.outermost(writer.owner()));
        return isOwn ? Use.ASSIGNS : Use.REPLACES;
    }

    private void note(FieldInstruction access, Use use) {
        String field = access.name().stringValue();
        Outline owner = plans.classes().declaring(access.owner().asInternalName(), field);
        if (owner != null && owner.origin() == Origin.MAIN) {
            uses.merge(owner.name() + "." + field, use, (one, other) -> one.compareTo(other) > 0 ? one : other);
            if (Writes.isWrite(access)) {
                written.add(owner.name() + "." + field);
            }
            Outline.Field declared = owner.field(field);
            if (declared != null
                    && declared.isCollection()
                    && (!declared.isStatic() || !plans.isConstant(owner.name(), field))) {
                ownersOfUsedCollections.add(owner.name());
            }
            usesStaticState |= plans.scopeOf(owner.name(), field) != null;
        }
    }
}
